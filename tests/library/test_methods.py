"""What holds for every method."""

import math
import random
import re
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given

import extraction
from extraction.errors import InputError, ParameterError
from extraction.methods.applying import apply
from extraction.methods.parameters import parameters
from extraction.methods.registry import METHODS, configure, full_label, method_class
from extraction.pipeline import rank_documents
from extraction.text.analysis import analyse
from extraction.text.keys import phrase_key
from extraction.text.stems import stems
from tests.texts import SAMPLE_TEXTS, odd_texts

TRAINED = ("learned", "kea")
every_method = pytest.mark.parametrize("method", METHODS)
# Trained methods take any words that their gold may have, so their lists are longer.
untrained = pytest.mark.parametrize("method", [name for name in METHODS if name not in TRAINED])


@pytest.fixture(scope="module")
def extract(models):
    def run(texts, method, top=None, **parameters):
        parameters |= {"model": models[method]} if method in TRAINED else {}
        call = extraction.extract if isinstance(texts, str) else extraction.extract_many
        return call(texts, method, top, language="en", **parameters)

    return run


def phrases(text, method):
    return [phrase.text for phrase in extraction.extract(text, method, None)]


@every_method
@given(text=odd_texts)
def test_phrases_are_distinct_ordered_and_sliced_out_by_their_spans(extract, method, text):
    found = extract(text, method)
    assert len({phrase_key(phrase.text) for phrase in found}) == len(found)
    scores = [phrase.score for phrase in found]
    assert all(map(math.isfinite, scores))
    assert scores == sorted(scores, reverse=True)
    for phrase in found:
        assert {phrase_key(text[start:end]) for start, end in phrase.spans} == {
            phrase_key(phrase.text)
        }


@untrained
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("But so it is.", []),
        ("Volcanoes.", ["Volcanoes"]),
        ("• Bergen. • Quito.", ["Bergen", "Quito"]),
        ("A gasket cracked. Every gasket was tested, and the gasket was changed.", ["gasket"]),
        ("The pâté spoiled. The pa\u0302te\u0301 was sold.", ["pâté"]),
        ("Vitamin K affects B cells.", ["B cells", "Vitamin K"]),
        ("“Trams”--buses--ferries;.", ["Trams", "buses", "ferries"]),
        ("Farmers asked to defy the ban.", ["Farmers", "ban"]),
    ],
)
def test_small_texts(method, text, expected):
    if method == "frequency":
        expected = sorted(" ".join(expected).split())
    assert sorted(phrases(text, method)) == expected


@untrained
def test_names_with_digits_symbols_and_capitals_stay_whole(method):
    text = "The WHO tracks H7N9 and SARS-CoV-2 in the US. P&G hires for F# and C++."
    words = " ".join(phrases(text, method)).split()
    assert {"WHO", "US", "H7N9", "SARS-CoV-2", "P&G", "F#", "C++"} <= set(words)


@untrained
def test_a_plural_joins_its_singular(method):
    (phrase,) = extraction.extract("🙂 One cable snapped. Cables age quickly.", method)
    assert (phrase.text, phrase.spans) == ("cable", [(6, 11), (21, 27)])


@untrained
def test_a_topic_at_the_end_of_a_long_text_is_found(method):
    ending = "The glacier is melting. A glacier feeds the lake. Snow builds the glacier. " * 12
    top = phrases("\n\n".join([*SAMPLE_TEXTS * 2, ending]), method)
    # The other two papers rank by a word's neighbours, of which a lone topic has few.
    assert "glacier" in top[: 10 if method.startswith(("phraserank", "fast")) else None]


@every_method
def test_many_distinct_nouns_need_no_matrix_of_all_pairs(extract, method):
    letters = random.Random(0)
    text = " ".join(
        f"The {''.join(letters.choices('bdklmnraeiou', k=9))} fell." for _ in range(15_000)
    )
    tracemalloc.start()
    found = extract(text, method, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found) == 10
    assert peak < 15_000**2  # not even a byte a pair


@every_method
def test_a_ranking_does_not_depend_on_its_batch_or_its_length(extract, method):
    texts = ["", *SAMPLE_TEXTS, "Tides"]
    alone = [extract(text, method) for text in texts]
    assert extract(texts[::-1], method)[::-1] == alone
    assert extract(texts, method, 12) == [own[:12] for own in alone]


@every_method
def test_stop_words_cut_phrases_and_stop_phrases_drop_them(extract, method):
    text = SAMPLE_TEXTS[0]
    assert not [
        p
        for p in extract(text, method, stop_words=["Pump", "outdoor coil"])
        if re.search("pump|outdoor coil", p.text)
    ]
    first, *rest = extract(text, method, variety=False)
    assert (
        extract(text, method, variety=False, stop_phrases=f"nothing, {first.text.upper()}") == rest
    )


@every_method
def test_near_duplicates_do_not_crowd_the_top_ten(extract, method):
    lead = "The solar panel arrays use a cheap solar panel. A thin solar panel array is a solar panel. "
    top = [set(stems(phrase.text)) for phrase in extract(lead * 3 + SAMPLE_TEXTS[1], method, 10)]
    assert len(top) == 10
    for place, own in enumerate(top):
        assert own not in top[:place]
        assert sum(own < other or other < own for other in top[:place]) < 2


@every_method
def test_every_score_is_explained(models, method):
    own = configure(method, {"model": models[method]} if method in TRAINED else {})
    ranking = next(apply(own, analyse(SAMPLE_TEXTS[:1])))
    assert all(ranking.explain(phrase).terms for phrase in ranking.keyphrases)
    if method.endswith("rank") or method == "tfidf":
        best = ranking.keyphrases[0]
        assert sum(value for _, value in ranking.explain(best).terms) == pytest.approx(best.score)


def test_variants_that_share_a_graph_rank_as_they_do_alone():
    settings = [
        {"variant": "PG"},
        {"max_phrases": 10},
        {"variant": "PPGW", "max_phrases": 10},
        {"relatedness": "lin"},
        {},
    ]
    methods = [configure("phraserank", own) for own in settings]
    ((_, together),) = rank_documents([extraction.Document("", SAMPLE_TEXTS[0])], methods)
    assert [own.keyphrases for own in together] == [
        extraction.extract(SAMPLE_TEXTS[0], "phraserank", None, **own) for own in settings
    ]


def test_several_processes_give_the_same_rankings_in_order():
    texts = ["Iron, zinc, tin, lead.", "Oak, ash, elm.", "Cod, eel."] * 400
    assert extraction.extract_many(texts, jobs=2) == extraction.extract_many(texts)


@untrained
def test_every_choice_of_every_parameter_runs_and_draws(method, index):
    document = analyse(SAMPLE_TEXTS[:1])[0]
    for parameter in parameters(method_class(method)):
        limits = [True, False] if parameter.type is bool else [parameter.minimum, parameter.maximum]
        for value in set(parameter.choices or limits) - {"bnc", None}:
            ranking = next(apply(configure(method, {parameter.name: value}), [document]))
            graph = ranking.graph()
            assert ranking.keyphrases
            assert (graph is not None) == method_class(method).draws
            assert not graph or all(max(e.source, e.target) < len(graph.nodes) for e in graph.edges)


@pytest.mark.parametrize(
    ("method", "values", "message"),
    [
        ("rake", {}, 'Unknown method "rake". Choose from: fast'),
        ("chains", {"dept": 3}, 'chains has no parameter "dept"'),
        ("chains", {"depth": "2.5"}, "depth must be a whole number from 1 to 8"),
        ("phraserank", {"damping": "nan"}, "damping must be a number from 0 to 0.99"),
        ("phraserank", {"variant": "XY"}, "variant must be one of TFPGS"),
        ("phraserank", {"top": 0}, "top must be 1 or more"),
    ],
)
def test_a_wrong_method_or_parameter_is_named(method, values, message):
    with pytest.raises(ParameterError, match=message):
        extraction.extract("Tides.", method, **values)


def test_a_label_tells_what_differs_from_the_defaults():
    assert (
        full_label(configure("chains", {"scoring": "i", "depth": "5"}))
        == "Lexical chains, scoring=I"
    )


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is 5,000,000"):
        extraction.extract("a" * 5_000_001)


def test_the_library_loads_no_django_or_nltk():
    code = "import extraction, sys; extraction.extract('Tides.'); print({'django', 'nltk'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
