"""Tags for languages other than English, from function words, endings and the word before."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from extraction.text.languages import word_lists

CONTENT_TAGS = frozenset({"NOUN", "NAME", "ADJ", "VERB", "PARTICIPLE"})


class Grammar(NamedTuple):
    articles: str = ""
    links: str = ""  # "of", which joins two nouns into one term
    prepositions: str = ""
    before_verbs: str = ""  # pronouns, auxiliaries and negations
    others: str = ""
    infinitive: str = "(?!)"
    verb: str = "(?!)"  # endings of other verb forms, and of adverbs
    participle: str = "(?!)"
    nouns_have_capitals: bool = False


_GRAMMARS = {
    "fr": Grammar(
        "le la les l' un une ce cet cette ces son sa ses leur leurs notre nos votre vos mon ma mes au aux "
        "chaque plusieurs quelques certains certaines aucun aucune tout toute tous toutes autre autres "
        "deux trois quatre cinq six sept huit neuf dix dernier dernière derniers dernières",
        "de d' du des",
        "à dans en par pour sur avec sans sous entre vers chez contre depuis pendant selon après avant "
        "durant parmi malgré via jusqu' lors près dès",
        "je j' tu il elle on nous vous ils elles se s' ne n' me m' y lui qui est sont était étaient été être "
        "sera seront serait a ont avait avaient avoir aura aurait pas peut peuvent doit doivent va c' ayant",
        "et ou mais donc car ni que qu' dont où si comme quand lorsque lorsqu' alors ainsi aussi plus moins "
        "très bien encore déjà toujours jamais même cela ceci celui celle ceux celles environ cependant "
        "toutefois puis fait faire fois afin ici là peu trop hier aujourd'hui",
        "(?<!i)er$|(?<![ao])ir$|ndre$|ttre$",
        "(ait|aient|era|eront|ira|iront|èrent|issent|[^m]ent|alement|ivement|amment|emment)$",
        "(?<!it)ée?s?$",
    ),
    "es": Grammar(
        "el la los las un una unos unas este esta estos estas ese esa esos esas su sus nuestro nuestra "
        "nuestros al cada varios varias algunos algunas otro otra otros otras todo toda todos todas "
        "dos tres cuatro cinco diferentes distintos distintas gran mismo misma dicho dicha cualquier",
        "de del",
        "a en por para con sin sobre entre hacia hasta desde contra según durante mediante tras ante bajo",
        "se no que le les lo me nos él ella ellos es son era fue fueron ser sido será está están ha han "
        "había haber puede pueden debe deben hay",
        "y e o u pero ni si como cuando donde porque aunque también además más menos muy ya así sólo solo "
        "cual cuales esto tanto vez través embargo tiene tienen hace luego bien sea mientras",
        "(ar|er|ir)(se|l[oa]s?)?$",
        "(ó|aron|ieron|aban?|[aei]r[áí]a?n?|ando|iendo|[aei]mos|(?<![ei])an|(?<![gm])en|mente)$",
        "[ai]d[oa]s?$",
    ),
    "pt": Grammar(
        "o a os as um uma uns umas este esta estes estas esse essa esses essas seu sua seus suas nosso nossa "
        "ao aos à às no na nos nas pelo pela pelos pelas num numa neste nesta deste desta cada vários "
        "várias alguns algumas outro outra outros outras todo toda todos todas dois duas três quatro cinco",
        "de do da dos das",
        "em por para com sem sobre entre até desde contra segundo durante após perante sob",
        "se não que lhe me ele ela eles elas eu é são era foi foram ser sido será está estão tem têm tinha "
        "ter há pode podem deve devem vai vão",
        "e ou mas nem como quando onde porque embora também mais menos muito já assim só ainda "
        "qual quais "
        "isto isso tanto vez vezes bem agora hoje depois antes apenas aqui mesmo",
        "(ar|er|ir)$",
        "(ou|iu|aram|eram|iram|avam?|[aei]rá|ando|endo|indo|[aei]mos|am|(?<!g)em|mente|-se)$",
        "[ai]d[oa]s?$",
    ),
    "de": Grammar(
        "der die das den dem des ein eine einer eines einem einen dieser diese dieses diesem diesen sein "
        "seine seiner seinen ihr ihre ihrer ihren kein keine jeder jede jedes alle allen andere anderen "
        "viele vielen einige mehrere weitere zwei drei vier fünf",
        prepositions="in im an am auf aus bei beim mit nach von vom zu zum zur für gegen ohne um durch über "
        "unter zwischen seit vor wegen während laut trotz",
        others="und oder aber dass auch noch nur schon sehr mehr jedoch sowie dabei dafür "
        "daher deshalb zudem "
        "außerdem bereits heute wurde wurden werden worden sei seien",
        nouns_have_capitals=True,
    ),
}
_DECLINED = re.compile("e[mnrs]?$")


def tag_by_rules(sentence: Sequence[str], language: str) -> list[str]:
    grammar, closed = _GRAMMARS.get(language, Grammar()), _closed_classes(language)
    tags, before = list[str](), "PUNCT"
    for word, following in zip(sentence, [*sentence[1:], "."], strict=True):
        plain = word.lower().replace("’", "'")
        if not any(map(str.isalpha, word)):
            tag = "NUM" if word[0].isdigit() else "PUNCT"
        elif plain in closed and not (word.isupper() and len(word.rstrip("'’")) > 1):
            tag = closed[plain]
        elif grammar.nouns_have_capitals:
            tag = (
                "NOUN"
                if word[0].isupper()
                else "ADJ"
                if following[0].isupper() and _DECLINED.search(word)
                else "VERB"
            )
        elif word[0].isupper() and (tags or not word.istitle() or following.istitle()):
            tag = "NAME"
        else:
            tag = _open_class(plain, before, grammar) if language in _GRAMMARS else "NOUN"
        tags.append(before := tag)
    return tags


def _open_class(word: str, before: str, grammar: Grammar) -> str:
    """In a Romance language, where an adjective follows its noun."""
    if before in {"DET", "NUM"}:
        return "NOUN"
    if before == "PRON" or (
        before != "NOUN" and len(word) > 4 and re.search(grammar.infinitive, word)
    ):
        return "VERB"
    if before in {"LINK", "PREP"}:
        return "NOUN"
    if len(word) > 4 and re.search(grammar.verb, word):
        return "VERB"
    if re.search(grammar.participle, word):
        return "PARTICIPLE"
    return "ADJ" if before in {"NOUN", "ADJ"} else "VERB" if before == "NAME" else "NOUN"


@cache
def _closed_classes(language: str) -> dict[str, str]:
    grammar = _GRAMMARS.get(language, Grammar())
    lists = {
        "ADV": f"{word_lists().get(language, {}).get('stop', '')} {grammar.others}",
        "PRON": grammar.before_verbs,
        "PREP": grammar.prepositions,
        "LINK": grammar.links,
        "DET": grammar.articles,
    }
    return {word: tag for tag, words in lists.items() for word in words.split()}
