"""KeyBERT over corpus JSONL, writing run JSONL. It runs in a peers' environment."""

import json
import sys
from pathlib import Path

from keybert import KeyBERT

corpus, top = sys.argv[1:]
documents = [
    json.loads(line) for line in Path(corpus).read_text(encoding="utf-8").split("\n") if line
]
# All at once is its fastest use: a phrase is then embedded once for the corpus.
found = KeyBERT("sentence-transformers/all-MiniLM-L6-v2").extract_keywords(
    [document["text"] for document in documents], keyphrase_ngram_range=(1, 3), top_n=int(top)
)
for document, own in zip(documents, found, strict=True):
    print(json.dumps({"id": document["id"], "keyphrases": [phrase for phrase, _ in own]}))
