"""Documents from files that a test gives by name and content."""

import io

from extraction.corpus.files import named_file
from extraction.corpus.reading import read_documents
from extraction.corpus.shelf import Options, Report
from tests.archives import as_bytes


def read(files, report=None, **options):
    sources = [
        named_file(name, lambda own=own: io.BytesIO(as_bytes(own))) for name, own in files.items()
    ]
    return [*read_documents(sources, report or Report(), options=Options(**options), answers=True)]


def marked(document):
    return {
        own.annotator: [(label.text, *label.spans) for label in own.keyphrases]
        for own in document.annotations
    }
