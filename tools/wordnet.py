"""Compiles WordNet's nouns into the tables that `extraction.knowledge.wordnet` reads."""

from collections import defaultdict
from itertools import chain
from typing import Any

import numpy as np
from nltk.corpus import wordnet, wordnet_ic
from nltk.corpus.reader.wordnet import information_content

from extraction.knowledge import DATA
from extraction.tables import Array, row_ends, sorted_keys, write_tables
from extraction.text.keys import phrase_key
from extraction.text.stopwords import FUNCTION_WORDS

# The information content of a synset that the corpus lacks. NLTK's is as good as infinite too.
UNSEEN = 1e30


def _parents(synset: Any) -> list[Any]:
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


def _ancestors(synset: Any) -> list[Any]:
    """Itself and all above it, in the order in which NLTK prefers them as a common subsumer."""
    above = {synset, *synset.closure(_parents)}
    return sorted(above, key=lambda other: (-other.min_depth(), other != synset, other.name()))


def _senses() -> dict[str, dict[Any, int]]:
    """For each key, its synsets in WordNet's order with their counts in tagged text, plus one."""
    senses: dict[str, dict[Any, int]] = defaultdict(dict)
    # "glass" goes before "glasses", which has the same key.
    for name in sorted(
        wordnet.all_lemma_names("n"), key=lambda n: (phrase_key(n) != n.replace("_", " "), n)
    ):
        for lemma in wordnet.lemmas(name, "n"):
            senses[phrase_key(name)].setdefault(lemma.synset(), lemma.count() + 1)
    return senses


def build() -> None:
    synsets = sorted(wordnet.all_synsets("n"))
    number = {synset: row for row, synset in enumerate(synsets)}
    names = [synset.name().encode() for synset in synsets]
    parents = [_parents(synset) for synset in synsets]
    ancestors = [_ancestors(synset) for synset in synsets]
    steps = [
        s.shortest_path_distance(a) for s, own in zip(synsets, ancestors, strict=True) for a in own
    ]
    by_key = _senses()
    keys, fingerprints = sorted_keys(by_key)
    senses = [by_key[key] for key in keys]
    shares = [count / sum(own.values()) for own in senses for count in own.values()]
    write_tables(
        DATA / "wordnet.tables",
        {"version": wordnet.get_version()},
        {
            "names": np.frombuffer(b"".join(names), np.uint8),
            "names_ends": row_ends(names),
            "depths": np.array([synset.max_depth() + 1 for synset in synsets], np.uint8),
            "parents": np.array([number[s] for s in chain(*parents)], np.uint32),
            "parents_ends": row_ends(parents),
            "ancestors": np.array([number[s] for s in chain(*ancestors)], np.uint32),
            "steps": np.array(steps, np.uint8),
            "ancestors_ends": row_ends(ancestors),
            "labels": fingerprints,
            "senses": np.array([number[s] for s in chain(*senses)], np.uint32),
            "commonness": np.array(shares, np.float32),
            "senses_ends": row_ends(senses),
        },
    )


def _related(synset: Any) -> list[Any]:
    parts = synset.part_meronyms() + synset.member_meronyms() + synset.substance_meronyms()
    wholes = synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms()
    return sorted({*_parents(synset), *synset.hyponyms(), *parts, *wholes})


def build_details() -> None:
    """What only the rarer measures need: information content in the BNC, glosses and relations."""
    synsets, counts = sorted(wordnet.all_synsets("n")), wordnet_ic.ic("ic-bnc.dat")
    number = {synset: row for row, synset in enumerate(synsets)}
    content = [min(information_content(synset, counts), UNSEEN) for synset in synsets]
    vocabulary = {word: n for n, word in enumerate(sorted({*map(phrase_key, FUNCTION_WORDS)}))}
    info = {"function_words": len(vocabulary), "most_information": max({*content} - {UNSEEN})}
    glosses = [
        [
            vocabulary.setdefault(word, len(vocabulary))
            for word in phrase_key(synset.definition()).split()
        ]
        for synset in synsets
    ]
    related = [*map(_related, synsets)]
    arrays: dict[str, Array] = {
        "information": np.array(content, np.float32),
        "glosses": np.array([*chain(*glosses)], np.uint16),
        "glosses_ends": row_ends(glosses),
        "related": np.array([number[synset] for synset in chain(*related)], np.uint32),
        "related_ends": row_ends(related),
    }
    write_tables(DATA / "wordnet-details.tables", info, arrays)
