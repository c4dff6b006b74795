"""A program for the release's library. It prints what it gets, as JSON.

It runs beside a copy of inputs/ and the stored models/, over the stored home folder.
"""

import json
import sys

import extraction

# The methods that need no model file.
METHODS = """
    fast semantic phraserank phraserank-tuned chains textrank singlerank positionrank
    multipartiterank tfidf first frequency
""".split()
MODELS = {"learned": "learned", "learned-with-encoder": "learned", "kea": "kea"}


def main():
    documents = extraction.read_corpus("notes.jsonl", split="train")
    texts = {document.id: document.text for document in extraction.read_corpus("notes.jsonl")}
    unseen, seen = texts["credit"], texts["loans"]
    results = {
        "documents": [describe(document) for document in documents],
        "table": [describe(document) for document in read_table()],
        "scores": scores(documents),
        "methods": {method: phrases(unseen, method) for method in METHODS},
        "indexes": {
            "wikipedia": phrases(seen, "phraserank", knowledge="wikipedia", variant="PG"),
            "link-vector": phrases(seen, "phraserank", relatedness="link-vector", variant="PG"),
            "bnc": phrases(seen, "tfidf", background="bnc"),
        },
        "batch": [
            len(ranking) for ranking in extraction.extract_many([seen, unseen], top=3, jobs=2)
        ],
        "models": {},
        "seen": {},
    }
    for name, method in MODELS.items():
        model = f"models/{name}.model"
        results["models"][name] = phrases(unseen, method, model=model)
        rankings = extraction.extract_many([seen, unseen], method, model=model)
        results["seen"][name] = [ranking[0].seen for ranking in rankings]
    results["imports django"] = "django" in sys.modules
    print(json.dumps(results))


def read_table():
    columns = {"id": "Ref", "text": "Wording", "keyphrases": "Tags"}
    return extraction.read_corpus("letters.csv", columns=columns, dates="mdy")


def describe(document):
    fields = ("id", "text", "title", "split", "keyphrases", "votes", "variants", "meta")
    return {field: getattr(document, field) for field in fields}


def scores(documents):
    rankings = {document.id: [document.title, "water", "loans"] for document in documents}
    return {
        protocol: dict(extraction.evaluate(documents, rankings, protocol=protocol).metrics)
        for protocol in ("stemmed", "exact", "approximate", "word")
    }


def phrases(text, method, **parameters):
    ranking = extraction.extract(text, method=method, top=10, **parameters)
    return [phrase.text for phrase in ranking]


if __name__ == "__main__":
    main()
