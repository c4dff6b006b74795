"""Against NLTK, CoNLL-2000 and mwparserfromhell."""

import bz2
import random
import re
from collections import Counter
from xml.etree import ElementTree

import mwparserfromhell
import numpy as np
import pytest
from nltk.corpus import wordnet as nltk_wordnet
from nltk.corpus import wordnet_ic

from extraction.knowledge.measures import MEASURES
from extraction.knowledge.wikipedia.build import build_index
from extraction.knowledge.wikipedia.dump import read_blocks
from extraction.knowledge.wikipedia.wikitext import raw_links
from extraction.knowledge.wordnet import wordnet
from extraction.text.keys import phrase_key
from tools import models, treebanks

EXCERPT = "wikipedia/real-enwiki-excerpt.xml.bz2"


@pytest.fixture(scope="module")
def synsets(nltk_data):
    """The same ones: as our numbers, and as NLTK's objects."""
    words = [word for word in sorted(nltk_wordnet.all_lemma_names("n")) if word.isalpha()]
    keys = [
        *random.Random(0).sample(words, 120),
        "person",
        "entity",
        "dog",
        "car",
        "water",
        "paris",
    ]
    ours = np.array([sense.concept for key in keys for sense in wordnet().senses(key)[:2]])
    theirs = [nltk_wordnet.synset(wordnet().title(concept)) for concept in ours]
    assert len(theirs) > 120
    return ours, theirs


def test_wu_palmer_equals_nltks(synsets):
    ours, theirs = synsets
    expected = [[a.wup_similarity(b) for b in theirs] for a in theirs]
    assert wordnet().wu_palmer(ours) == pytest.approx(np.array(expected))


def test_the_other_measures_are_nltks_on_our_scale(synsets):
    ours, theirs = synsets
    counts = wordnet_ic.ic("ic-bnc.dat")
    # NLTK gives a synset that the corpus lacks infinite content, and has a rule of its own for the root.
    seen = [
        n for n, synset in enumerate(theirs) if 0 < counts["n"][synset.offset()] < counts["n"][0]
    ]
    most = wordnet().details.info["most_information"]
    references = {
        "path": lambda a, b: a.path_similarity(b),
        "leacock-chodorow": lambda a, b: a.lch_similarity(b) / a.lch_similarity(a),
        "resnik": lambda a, b: a.res_similarity(b, counts) / most,
        "lin": lambda a, b: a.lin_similarity(b, counts),
        "jiang-conrath": lambda a, b: 1 - 1 / (1 + a.jcn_similarity(b, counts)),
    }
    assert len(seen) > 40
    for name, reference in references.items():
        expected = [
            [1 if theirs[a] == theirs[b] else reference(theirs[a], theirs[b]) for b in seen]
            for a in seen
        ]
        assert MEASURES[name].relate(wordnet(), ours[seen]) == pytest.approx(
            np.array(expected), abs=1e-4
        ), name


def test_lesk_is_the_overlap_of_nltks_glosses(synsets):
    ours, theirs = synsets
    glosses = [Counter(phrase_key(synset.definition()).split()) for synset in theirs]
    expected = [[(a & b).total() / (a | b).total() for b in glosses] for a in glosses]
    assert MEASURES["lesk"].relate(wordnet(), ours) == pytest.approx(np.array(expected))


def test_the_tagger_and_chunker_on_conll_test(nltk_data):
    accuracy, noun_phrase_f1 = models.score(treebanks.conll("test"))
    assert accuracy >= 0.97
    assert noun_phrase_f1 >= 0.92


def test_links_in_a_real_dump_are_those_of_mwparserfromhell(data):
    site = next(read_blocks(str(data / EXCERPT), 1)).site
    ours, theirs = Counter(), Counter()
    for page in ElementTree.fromstring(bz2.decompress((data / EXCERPT).read_bytes())).iterfind(
        "{*}page"
    ):
        title, text = page.findtext("{*}title"), page.findtext("{*}revision/{*}text")
        # It leaves galleries and image maps unparsed, though their captions hold links.
        parsed = mwparserfromhell.parse(
            re.sub("</?(gallery|imagemap)", "", text), skip_style_tags=True
        )
        links = [(str(link.title), link.text) for link in parsed.filter_wikilinks()]
        theirs.update((title, site.article(target)) for target, _ in links if site.article(target))
        ours.update(
            (title, site.article(target)) for target, _ in raw_links(text) if site.article(target)
        )
    assert theirs.total() > 20_000
    assert (ours - theirs, theirs - ours) == (Counter(), Counter())


def test_a_real_dump_builds(data, home):
    info = build_index([str(data / EXCERPT)])
    assert (info["articles"], info["redirects"]) == (106, 99)
