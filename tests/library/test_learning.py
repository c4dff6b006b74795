import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import extraction
from extraction import Document
from extraction.errors import InputError, ParameterError, ResourceError
from extraction.methods.learning import modelfile
from extraction.training import Training, for_training
from tests.encoders import write_encoder
from tests.processes import kpweb
from tests.texts import SAMPLE, SAMPLE_TEXTS

NOUNS = "valve engine garden river ticket window planet carpet bridge forest pencil harbour".split()


def stories(count, seed=0):
    """The gold is what was "praised", which is neither first nor frequent, so only training can tell."""
    choose = random.Random(seed).sample
    return [
        Document(
            f"{seed}-{n}",
            "The {} sold the {}. The {} praised the {}. The {} hid the {}.".format(*own),
            keyphrases=[own[3]],
        )
        for n, own in enumerate(choose(NOUNS, 6) for _ in range(count))
    ]


def precision(documents, method, **parameters):
    rankings = extraction.extract_many([d.text for d in documents], method, **parameters)
    return extraction.evaluate(
        documents, {d.id: own for d, own in zip(documents, rankings, strict=True)}
    ).mean("precision@1")


@pytest.mark.parametrize("encoder", ["auto", "none"])
def test_a_model_learns_what_its_gold_is_like(tmp_path, encoder):
    Training(stories(60), encoder_name=encoder).model().save(tmp_path / "m")
    assert precision(stories(20, 1), "learned", model=tmp_path / "m") > 0.9
    assert precision(stories(20, 1), "fast") < 0.5


def test_training_twice_gives_the_same_model():
    assert Training(stories(40)).model().digest == Training(stories(40)).model().digest


def test_documents_that_a_model_saw_are_never_scored(tmp_path):
    Training(stories(40), "kea").model().save(tmp_path / "m")
    respaced = [
        Document(d.id, d.text.replace(". ", ".\n"), keyphrases=d.keyphrases) for d in stories(40)
    ]
    with pytest.raises(InputError, match="trained on all of these"):
        precision(respaced, "kea", model=tmp_path / "m")


def test_cross_validation_covers_each_document_once_and_unseen():
    documents = [*stories(40), Document("copy", stories(1)[0].text, keyphrases=["valve"])]
    ranked = [*Training(documents, "kea").cross_validated()]
    assert sorted(id_ for id_, _ in ranked) == sorted(d.id for d in documents)
    assert not any(own[0].seen for _, own in ranked)


def test_the_test_split_and_its_copies_are_not_trained_on():
    documents = [
        Document("a", "x", split="test"),
        Document("b", "x", split="train"),
        Document("c", "y"),
    ]
    assert for_training(documents) == documents[2:]


def test_too_little_gold_says_how_much_is_needed():
    with pytest.raises(InputError, match=r"9 phrases .* in 9 documents. Label at least 30 in 10"):
        Training(stories(9))


def test_a_model_that_cannot_be_used_says_why(models, tmp_path, monkeypatch):
    def use(content, method="learned"):
        (path := tmp_path / f"{len(content)}-{hash(content)}").write_bytes(content)
        extraction.extract("Tides.", method, model=path)

    whole = models["learned"].read_bytes()
    for content in (b"", b"text", whole[:-9], whole[100:], whole[:50] + b"\x7f" + whole[51:]):
        with pytest.raises(ResourceError, match="damaged, or is no kpweb model"):
            use(content)
    with pytest.raises(ResourceError, match="newer kpweb"):
        use(whole.replace(b'"format": %d' % modelfile.FORMAT, b'"format": 9'))
    with pytest.raises(ParameterError, match="model of learned, not of kea"):
        use(whole, "kea")
    with pytest.raises(ParameterError, match="needs a model"):
        extraction.extract("Tides.", "learned")


def test_a_model_refuses_another_encoder(tmp_path):
    Training(stories(40), encoder_name=str(write_encoder(tmp_path / "e", 1))).model().save(
        tmp_path / "m"
    )
    write_encoder(tmp_path / "e", 2)
    assert (
        "has changed since the model was trained"
        in kpweb("extract", "-", "--model", tmp_path / "m", stdin="Tides.").stderr
    )


def test_a_damaged_encoder_is_named(tmp_path):
    (write_encoder(tmp_path) / "model.onnx").write_bytes(b"half")
    with pytest.raises(ResourceError, match="cannot be loaded"):
        extraction.extract("Tides.", "semantic", model=tmp_path)


def test_an_encoder_that_cannot_be_fetched_says_what_to_do(home, tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "KPWEB_ENCODER": "",
        }
        done = kpweb("extract", "-", "--method", "semantic", stdin="Tides.", **settings)
        hub.shutdown()
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot be fetched" in done.stderr.splitlines()[-1]


def test_semantic_reads_the_end_of_a_long_text():
    def score(ending):
        return {
            p.text: p.score
            for p in extraction.extract(" ".join(SAMPLE_TEXTS) + ending, "semantic", None)
        }["Heat pumps"]

    assert score(" The coral sang.") != score(" The frost sang.")


def test_the_commands_train_extract_and_leave_out_what_was_seen(tmp_path):
    done = kpweb(
        "train",
        SAMPLE,
        "--out",
        tmp_path / "m",
        "--method",
        "kea",
        "--curve",
        "--cross-validate",
        tmp_path / "cv.jsonl",
    )
    assert "F1@10" in done.stdout, done.stderr
    for form in ("jsonl", "csv"):
        (run := tmp_path / f"run.{form}").write_text(
            kpweb("extract", SAMPLE, "--model", tmp_path / "m", "--format", form).stdout
        )
        assert "trained on all of these" in kpweb("evaluate", SAMPLE, run).stderr
    assert "Documents: 12" in kpweb("evaluate", SAMPLE, tmp_path / "cv.jsonl").stdout
