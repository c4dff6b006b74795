"""Gold as a label for each candidate."""

from collections.abc import Sequence

import numpy as np

from extraction.corpus.document import Document
from extraction.methods.phrasetable import PhraseTable
from extraction.tables import Array
from extraction.text.stems import stems


def labels(table: PhraseTable, documents: Sequence[Document]) -> Array:
    """1 for gold. Another phrase with votes gets its share of the most, which teaches more than 0."""
    found = np.zeros(table.size)
    ranked = table.rankings(np.zeros(table.size), None)
    for document, (phrases, numbers) in zip(documents, ranked, strict=True):
        most = max([1, *document.votes.values()])
        voted = sorted(document.votes.items(), key=lambda row: row[1])
        worth = {stems(phrase): 0.99 * votes / most for phrase, votes in voted}
        for phrase in document.keyphrases or ():
            worth |= dict.fromkeys(map(stems, (phrase, *document.variants.get(phrase, ()))), 1)
        found[numbers] = [worth.get(stems(phrase.text), 0) for phrase in phrases]
    return found
