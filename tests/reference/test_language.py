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

from extraction.knowledge.wikipedia.build import build_index
from extraction.knowledge.wikipedia.dump import read_blocks
from extraction.knowledge.wikipedia.wikitext import raw_links
from extraction.knowledge.wordnet import wordnet
from tools import models, treebanks

EXCERPT = "wikipedia/real-enwiki-excerpt.xml.bz2"


def test_wu_palmer_equals_nltks(nltk_data):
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
    expected = [[a.wup_similarity(b) for b in theirs] for a in theirs]
    assert wordnet().wu_palmer(ours) == pytest.approx(np.array(expected))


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
