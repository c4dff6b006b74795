"""yake over corpus JSONL, writing run JSONL. It runs in the peers' environment only, as yake is GPL."""

import json
import sys
from pathlib import Path

import yake

corpus, longest, top, language = sys.argv[1:]
extractor = yake.KeywordExtractor(lan=language, n=int(longest), top=int(top))
with Path(corpus).open(encoding="utf-8") as lines:
    for document in map(json.loads, lines):
        phrases = [phrase for phrase, _ in extractor.extract_keywords(document["text"])]
        print(json.dumps({"id": document["id"], "keyphrases": phrases}))
