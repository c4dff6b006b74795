"""Each stated limit, passed, with 1.5 GB of memory and 30 seconds of processor time."""

import http.client
import io
import json
import resource
import subprocess
import zipfile

import pytest

from tests.archives import zipped
from tests.processes import KPWEB
from tests.scripts import Script


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1536 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def claiming(size, *names):
    """An archive whose directory says that each member has this size."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "x")
            archive.getinfo(name).file_size = size
    return packed.getvalue()


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.txt": "Tides."})


def sparse(start):
    def write(path):
        with path.open("wb") as file:
            file.write(start * 400_000)
            file.truncate(1100 << 20)

    return write


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", lambda path: path.write_text("word " * 1_000_001), "limit is 5,000,000"),
        (
            "a.jsonl",
            lambda path: path.write_text(json.dumps({"id": "i" * 201, "text": "A"})),
            "longer than 200",
        ),
        ("a.txt", sparse(b"word "), "more than 50,000,000"),
        ("a.jsonl", sparse(b'{"text": "'), "a line of more than"),
        ("a.csv", sparse(b"text,"), "a line of more than"),
        ("a.pdf", sparse(b"%PDF-"), "larger than 1 GB"),
        (
            "a.zip",
            lambda path: path.write_bytes(claiming(3 << 30, "a.txt", "b.txt", "c.txt")),
            "more than 8 GB",
        ),
        (
            "a.docx",
            lambda path: path.write_bytes(claiming(2 << 30, "word/document.xml")),
            "more than 1 GB",
        ),
        ("a.zip", lambda path: path.write_bytes(nested(5)), "nested more than 4"),
    ],
)
def test_a_file_past_a_limit_is_refused(home, tmp_path, name, content, message):
    content(tmp_path / name)
    done = subprocess.run(
        [*KPWEB, "extract", tmp_path / name], preexec_fn=capped, capture_output=True, text=True
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr[-999:]
    assert message in done.stderr


def test_the_longest_document_is_ranked(home, tmp_path):
    (path := tmp_path / "a.txt").write_text(
        " ".join(f"Pump {n % 9973} warms house{n % 997}." for n in range(300_000))[:5_000_000]
    )
    assert b"   1  " in subprocess.check_output([*KPWEB, "extract", path], preexec_fn=capped)


def test_a_request_past_a_limit_is_refused(server):
    resource.prlimit(server.child("research").pid, resource.RLIMIT_DATA, (1536 << 20,) * 2)
    session, root = Script(server.url).session, f"{server.url}/api/v1/"
    assert session.post(f"{root}extract/", json={"text": "a" * 200_001}).status_code == 400
    assert (
        session.post(f"{root}extract/batch/", json={"texts": ["a" * 200_000] * 11}).status_code
        == 409
    )
    assert (
        session.post(
            f"{root}imports/", files=[("files", (f"{n}.txt", "A")) for n in range(10_001)]
        ).status_code
        == 413
    )
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("POST", "/corpora/upload/", headers={"Content-Length": str(1024**3 + 1)})
    assert connection.getresponse().status == 413
