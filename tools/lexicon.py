"""Word lists for the text layer, from WordNet and wordfreq: odd plurals, and word classes."""

from collections import Counter

import numpy as np
from nltk.corpus import wordnet
from wordfreq import get_frequency_dict

from extraction.tables import sorted_keys, write_tables
from extraction.text import DATA
from extraction.text.keys import regular_singular
from extraction.text.stopwords import FUNCTION_WORDS

# They look like plurals of common words, and mostly are not.
NOT_PLURAL = frozenset(
    {"aids", "goods", "means", "mechanics", "media", "news", "series", "species"}
)
# The rules would pick the rarer of two nouns.
CHOSEN = {"bases": "base", "leaves": "leaf", "lives": "life", "axes": "axis"}
CHOSEN |= {"apis": "api", "pcs": "pc"}


def _vocabulary() -> set[str]:
    common = [word for word, share in get_frequency_dict("en").items() if share >= 1e-7]
    irregular = [form for forms in wordnet._exception_map.values() for form in forms]
    words = {*common, *irregular, *wordnet.all_lemma_names()}
    return {word for word in words if word.replace("-", "").isalpha()}


def _singular(word: str, frequency: dict[str, float]) -> str:
    if (
        word in NOT_PLURAL
        or word in FUNCTION_WORDS
        or len(word) < 3
        or word.endswith(("ss", "ing"))
    ):
        return word
    forms = wordnet._morphy(word, "n")
    if not forms:
        # WordNet lacks "selfies" and "GPUs"; usage tells which reading is a word.
        acronym = len(word) == 4 and word.endswith(("pus", "pis", "uis"))
        shortened = acronym or regular_singular(word) != word
        readings = [regular_singular(word), word[:-1]] if shortened else [word]
        return max(readings, key=lambda form: frequency.get(form, 0))
    others = [form for form in forms if form != word and len(form) > 1 and form.isalpha()]
    best: str = CHOSEN.get(word) or max(others, key=lambda f: frequency.get(f, 0), default=word)
    # A word of its own whose singular is hardly used: "physics", "data", "Wales".
    if (
        word not in CHOSEN
        and word in forms
        and (frequency.get(best, 0) < frequency.get(word, 1) / 10 or len(best) < 3)
    ):
        return word
    return best


def build_singulars() -> None:
    frequency = get_frequency_dict("en")
    words = {word for word in _vocabulary() if word.isalpha()}
    # A rare noun's plural is in no word list, and "-ies", "-ches" or "-ses" has two readings.
    nouns = [noun for noun in wordnet.all_lemma_names("n") if noun.isalpha()]
    words |= {noun + "s" for noun in nouns if noun.endswith(("ie", "che", "xe", "sse"))}
    singulars = {word: _singular(word, frequency) for word in words}
    # A singular is its own singular, or "lenses" and "lens" would get different keys.
    singulars |= {form: form for word, form in singulars.items() if form != word}
    lines = [
        f"{w} {form}\n" for w, form in sorted(singulars.items()) if form != regular_singular(w)
    ]
    (DATA / "singulars.txt").write_text("".join(lines), encoding="utf-8")


def _classes(word: str) -> str:
    """Its parts of speech by their counts in WordNet's tagged texts; "p" is a proper noun."""
    counts: Counter[str] = Counter()
    for pos in "nvar":
        for form in wordnet._morphy(word, pos):
            for lemma in wordnet.lemmas(form, pos):
                proper = pos == "n" and lemma.name()[0].isupper()
                counts["p" if proper else pos] += lemma.count() + 0.2
    ranked = counts.most_common(3)
    return "".join(pos for pos, count in ranked if count >= ranked[0][1] / 50)


def build_lexicon() -> None:
    classes = {word: found for word in _vocabulary() if (found := _classes(word))}
    names = sorted(set(classes.values()))
    words, fingerprints = sorted_keys(classes)
    numbers = np.array([names.index(classes[word]) for word in words], np.uint8)
    write_tables(
        DATA / "lexicon.tables", {"classes": names}, {"words": fingerprints, "classes": numbers}
    )
