"""A method of pke over corpus JSONL, writing run JSONL. It runs in a peers' environment, as pke is GPL."""

import json
import sys
from pathlib import Path

import pke
import spacy

corpus, method, top = sys.argv[1:]
# Loaded once and without the parts that pke does not use, which is its fastest set-up.
model = spacy.load("en_core_web_sm", disable=["ner", "parser"])
model.add_pipe("sentencizer")
with Path(corpus).open(encoding="utf-8") as lines:
    for document in map(json.loads, lines):
        extractor = getattr(pke.unsupervised, method)()
        extractor.load_document(document["text"], language="en", spacy_model=model)
        extractor.candidate_selection()
        extractor.candidate_weighting()
        phrases = [phrase for phrase, _ in extractor.get_n_best(int(top))]
        print(json.dumps({"id": document["id"], "keyphrases": phrases}))
