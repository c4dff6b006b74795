"""What a letter says because it is a letter: its dateline, greeting, farewell, signature and address."""

import re
from collections.abc import Iterable, Sequence

from extraction.methods.base import Keyphrase
from extraction.text.keys import phrase_key
from extraction.text.stopwords import STOP_WORDS, VAGUE_WORDS

_FORMULAS = """
    dear dr d sir sirs sr madam gentlemen gent gentn mr mrs miss messrs esq esqr esquire col colo colonel
    capt captain genl gen general maj major hon honble honorable honor honour excellency excy
    friend frend freind brother sister cousin uncle esteemed respected worthy affectionate affectionately
    sincere sincerely truly respectfully respectfuly respect respects respt regard regards esteem
    consideration sentiment compliment wish yours yrs yr obedient obt obdt obd ob obed obedt humble hble
    humbl hbl servant servt sert svt st mo most verry remain rubric rúbrica signed addressed endorsed
    farewell adieu pleasure
    copy letter favor favour line inst instant ult ulto ultimo date haste receipt recd oblige ps p s n b
    jan jany feb feby mar apl apr may aug augt sept sepr sep oct octr nov novr dec decr
    señor señores sor don dn muy mío mio amigo estimado atento seguro servidor dios libertad guarde años
    v vd vs ud usted exmo excmo ciudadano ciudno carta oficio fecha de del y
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
"""
_EMPTY = frozenset(map(phrase_key, [*_FORMULAS.split(), *STOP_WORDS, *VAGUE_WORDS]))
# In characters: a longer paragraph is prose, and so is one that is further from either end.
_SHORT, _MARGIN = 110, 450
_PARAGRAPH = re.compile(r"\S.*?(?=\n\s*\n|\Z)", re.DOTALL)


def topics(
    ranking: Sequence[Keyphrase], text: str, correspondents: Iterable[str] | None
) -> list[Keyphrase]:
    """The phrases that tell what a text is about. With no `correspondents`, it is not a letter."""
    if correspondents is None:
        return [own for own in ranking if phrase_key(own.text) not in VAGUE_WORDS]
    empty = _EMPTY | {word for name in correspondents for word in phrase_key(name).split()}
    start, end = _body(text)
    return [
        own
        for own in ranking
        if any(
            len(word) > 2 and word not in empty and not word[0].isdigit()
            for word in phrase_key(own.text).split()
        )
        and (not own.spans or any(start <= at < end for at, _ in own.spans))
    ]


def _body(text: str) -> tuple[int, int]:
    prose = [own.span() for own in _PARAGRAPH.finditer(text) if len(own[0]) > _SHORT]
    if not prose:
        return 0, len(text)
    return min(prose[0][0], _MARGIN), max(prose[-1][1], len(text) - _MARGIN)
