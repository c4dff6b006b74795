import logging

import pytest

import extraction
from extraction.errors import InputError
from extraction.text.analysis import analyse
from extraction.text.locate import locate

TEXTS = {
    "es": "La energía solar crece en Andalucía. Los paneles de silicio producen energía solar durante el día.",
    "fr": "L'énergie solaire progresse en Provence. Les panneaux de silicium produisent de l'énergie solaire.",
    "de": "Die erneuerbare Energie wächst in Bayern. Neue Solarzellen liefern mehr erneuerbare Energie für die Stadt.",
    "pt": "A energia solar cresceu no Alentejo. Os painéis de silício produzem energia solar durante o dia.",
    "fi": "Aurinkoenergia on yleistynyt nopeasti, ja se on nyt halvempaa kuin koskaan, mutta aurinkoenergia ei riitä.",
    "ru": "Солнечная энергия дешевеет, и это значит, что солнечная энергия будет в каждом доме.",
    "zh": "太阳能在中国发展很快。",
}


@pytest.mark.parametrize("language", TEXTS)
def test_a_language_is_recognised(language):
    assert analyse([TEXTS[language]])[0].language == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Volcanoes.",
        "La Paz, Los Angeles, De Gaulle, El Paso.",
        "De novo assembly in vitro, per se.",
        "𝛼 = 3 µm",
        "Ada’s engine",
    ],
)
def test_short_or_technical_text_is_english(text):
    assert analyse([text])[0].language == "en"


@pytest.mark.parametrize(
    ("language", "expected", "verb"),
    [
        ("es", {"energía solar", "Andalucía"}, "producen"),
        ("fr", {"énergie solaire", "Provence"}, "produisent"),
        ("de", {"erneuerbare Energie", "Bayern"}, "liefern"),
        ("pt", {"energia solar", "Alentejo"}, "produzem"),
        ("fi", {"Aurinkoenergia"}, "mutta"),
    ],
)
def test_fast_finds_noun_phrases_in_other_languages(language, expected, verb):
    found = {phrase.text for phrase in extraction.extract(TEXTS[language])}
    assert expected <= found
    assert verb not in " ".join(found)


@pytest.mark.parametrize(
    ("method", "language", "name"),
    [("phraserank", "fr", "French"), ("semantic", "de", "German"), ("fast", "zh", "Chinese")],
)
def test_a_method_says_which_language_it_cannot_read(method, language, name, caplog):
    with pytest.raises(InputError, match=f"cannot read {name}"):
        extraction.extract(TEXTS[language], method)
    with caplog.at_level(logging.WARNING):
        first, second = extraction.extract_many([TEXTS[language], "Tides."], method)
    assert (first, len(second)) == ([], 1)
    assert f"cannot read {name}, so these documents have no phrases: 1 (0)" in caplog.text


def test_a_language_that_is_given_is_believed():
    assert extraction.extract(TEXTS["fr"], "textrank", language="English")


def test_languages_mix_in_one_batch():
    texts = [TEXTS["fr"], "Tides shape bays.", "", TEXTS["de"]]
    assert extraction.extract_many(texts) == [*map(extraction.extract, texts)]


def test_a_phrase_is_found_after_an_elision():
    assert locate("Voici l'avion.", ["avion", "l'avion"]) == {
        "avion": [(8, 13)],
        "l'avion": [(6, 13)],
    }
