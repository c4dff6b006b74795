"""Keyphrase extraction and evaluation, with no Django.

import extraction
extraction.extract("Heat pumps cut fuel bills in cold climates.")
"""

from extraction.api import evaluate, extract, extract_many, read_corpus
from extraction.corpus.document import Document
from extraction.errors import KpwebError
from extraction.methods.base import Keyphrase
from extraction.version import __version__

__all__ = [
    "Document",
    "Keyphrase",
    "KpwebError",
    "__version__",
    "evaluate",
    "extract",
    "extract_many",
    "read_corpus",
]
