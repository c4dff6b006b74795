"""Compiles the word lists of languages other than English, from wordfreq and NLTK's stop words."""

import json

from nltk.corpus import stopwords
from wordfreq import top_n_list

from extraction.knowledge.frequencies import FOREIGN, write_shares
from extraction.text import DATA
from extraction.text.languages import ENGLISH, LANGUAGES
from tools.frequencies import document_shares

COMMON = 200
# Where NLTK has no list, this many of the commonest words are stop words.
STOPS = 100
SIZES = dict.fromkeys(("es", "fr", "de", "pt"), 20_000)


def build() -> None:
    lists, shares = {}, dict[str, float]()
    for code, name in LANGUAGES.items():
        common = [word for word in top_n_list(code, 2 * COMMON) if not any(map(str.isdigit, word))]
        listed = name.lower() in stopwords.fileids()
        stops = stopwords.words(name.lower()) if listed else common[:STOPS]
        # NLTK lists these Spanish participles, which are nouns more often.
        stops = sorted({*stops} - {"estado", "estados", "sentido"})
        lists[code] = {"common": " ".join(common[:COMMON]), "stop": " ".join(stops)}
        if code != ENGLISH:
            own = document_shares(code, SIZES.get(code, 2_000))
            shares |= {f"{code}:{key}": share for key, share in own.items()}
    (DATA / "languages.json").write_text(
        json.dumps(lists, ensure_ascii=False, indent=0), encoding="utf-8"
    )
    write_shares(FOREIGN, shares, "wordfreq 3.1")
