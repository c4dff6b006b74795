"""Gold as a label for each candidate."""

from collections.abc import Sequence

import numpy as np

from extraction.corpus.document import Document
from extraction.methods.phrasetable import PhraseTable
from extraction.tables import Array
from extraction.text.stems import stems


def labels(table: PhraseTable, documents: Sequence[Document]) -> Array:
    found = np.zeros(table.size, bool)
    for document, (phrases, numbers) in zip(documents, table.rankings(np.zeros(table.size), None), strict=True):
        gold = {stems(form) for phrase in document.keyphrases or () for form in (phrase, *document.variants.get(phrase, ()))}
        found[numbers] = [stems(phrase.text) in gold for phrase in phrases]
    return found
