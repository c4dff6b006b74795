"""A program for the release's REST API: corpora, runs, reports and models.

It filled the stored home folder, and it must still run.
"""

import json
from pathlib import Path

INPUTS = Path(__file__).with_name("inputs")
NOTES = [json.loads(line) for line in (INPUTS / "notes.jsonl").read_bytes().splitlines()]
NOTES_NAME = "Field notes 🐝 (model-written, model-labelled)"
METHODS = [
    {"method": "fast"},
    {"method": "semantic"},
    {"method": "phraserank", "parameters": {"damping": 0.5, "knowledge": "wikipedia"}},
    {"method": "chains"},
    {"method": "tfidf", "parameters": {"background": "bnc", "stop_words": "farm"}},
    {"method": "textrank"},
]


def upload(field, name):
    return {field: (name, (INPUTS / name).read_bytes())}


def start_letters_import(api, **target):
    options = {"columns": ["id=Ref", "text=Wording", "keyphrases=Tags"], "dates": "dmy"}
    return api.call("POST", "imports/", files=upload("files", "letters.csv"), data=options | target)


def study_notes(api):
    """The main corpus, with every kind of run and report. Returns the ids of what it made."""
    job = api.call(
        "POST", "imports/", files=upload("files", "notes.jsonl"), data={"name": NOTES_NAME}
    )
    corpus = api.result(job)["corpus"]
    api.result(start_letters_import(api, corpus=corpus))
    gold = api.results(f"gold-sets/?corpus={corpus}")[0]["id"]
    api.post(f"corpora/{corpus}/members/", username="researcher")

    made = api.result(api.post("runs/", corpus=corpus, methods=METHODS, gold=gold))
    api.call("PUT", f"comparisons/{made['comparison']}/sharing/", json={"shared": True})
    fast = made["runs"][0]
    about = {"corpus": corpus, "label": "Another tool"}
    uploaded = api.call("POST", "runs/upload/", files=upload("file", "other-tool.csv"), data=about)
    small = api.post("comparisons/", runs=[fast, uploaded["id"]], gold=gold, protocol="exact")

    api.result(api.post("runs/preset/", corpus=corpus, preset="thesis"))
    grid = {"window": [2, 3], "keep": [0.33, 0.5]}
    api.result(api.post("sweeps/", gold=gold, method="textrank", values=grid))
    model = api.result(api.post("models/", gold=gold, name="Notes", encoder=False))["model"]
    api.result(api.post("runs/", corpus=corpus, methods=[{"method": "learned", "model": model}]))

    api.post("topics/", corpus=corpus, name="Eau 💧", terms="water, river*, flood*")
    api.post(
        "merges/", corpus=corpus, kind="person", spelling="Harbor Warden", into="Harbour Warden"
    )
    return {
        "corpus": corpus,
        "gold": gold,
        "run": fast,
        "shared_comparison": made["comparison"],
        "small_comparison": small["id"],
        "model": model,
    }


def cross_validate(api):
    """Training on a corpus with no test split makes a cross-validated run."""
    corpus = _corpus_of(api, "Unsplit notes", NOTES[:16])
    gold = api.results(f"gold-sets/?corpus={corpus}")[0]["id"]
    model = api.result(api.post("models/", gold=gold, name="Kea", method="kea"))["model"]
    run = api.get(f"models/{model}/")["cross_validated"]
    api.post("comparisons/", runs=[run])
    return run


def delete_a_corpus(api):
    corpus = _corpus_of(api, "Deleted notes", NOTES[:5])
    api.post(f"corpora/{corpus}/splits/", seed=7)
    api.result(api.post("runs/", corpus=corpus, methods=[{"method": "first"}], language="en"))
    api.call("DELETE", f"corpora/{corpus}/")
    return corpus


def fail_an_import(api):
    return api.ended(api.call("POST", "imports/", files={"files": ("broken.zip", b"PK\x03\x04")}))


def _corpus_of(api, name, notes):
    corpus = api.post("corpora/", name=name)["id"]
    documents = [{field: note[field] for field in ("id", "text", "keyphrases")} for note in notes]
    api.post(f"corpora/{corpus}/documents/", documents=documents)
    return corpus
