"""What formats that mark a text export: its answers, or else its keyphrases as one answer."""

from extraction.corpus.document import Annotation, Document, Label
from extraction.text.locate import locate

GOLD = "gold"


def placed_answers(document: Document) -> list[Annotation]:
    """Those that count. A keyphrase is marked wherever it occurs, and an annotator's where they marked it."""
    if document.annotations or document.keyphrases is None:
        return [own for own in document.annotations if not own.excluded]
    forms = {phrase: [phrase, *document.variants.get(phrase, ())] for phrase in document.keyphrases}
    spans = locate(document.text, [form for own in forms.values() for form in own])
    return [
        Annotation(
            GOLD,
            [
                Label(p, sorted({s for form in own for s in spans[form]}))
                for p, own in forms.items()
            ],
        )
    ]
