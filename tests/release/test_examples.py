"""Promise 1: the examples in the release's manual, run as they are written."""

import json
import os
import re
import shutil
import sys
import tarfile
import tomllib
from pathlib import Path

from tests.release.contents import parse
from tests.release.installation import CHECKOUT
from tests.release.research import NOTES

SAMPLE = "annotation/transfer/sample.jsonl"


def manual(page):
    return (Path(__file__).with_name("manual") / page).read_text("utf-8")


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", manual(page), re.DOTALL)


def command_lines(page):
    """All but `serve`, which does not end."""
    return "\n".join(re.findall(r"(?m)^    (export .*|kpweb (?!serve).*)", manual(page)))


def write_example_files(folder):
    """Hulth2003.tar.gz holds the notes in Inspec's layout, since Inspec is not ours to distribute."""
    (folder / "paper.txt").write_text("Heat pumps cut fuel bills in cold climates.")
    for number, note in enumerate(NOTES[:16]):
        split = folder / "inspec" / ("Test" if note["split"] == "test" else "Training")
        split.mkdir(parents=True, exist_ok=True)
        (split / f"{number}.abstr").write_text(note["text"], "utf-8")
        (split / f"{number}.uncontr").write_text("; ".join(note["keyphrases"]), "utf-8")
    with tarfile.open(folder / "Hulth2003.tar.gz", "w:gz") as archive:
        archive.add(folder / "inspec", "Hulth2003")


def test_the_readme_extracts_and_evaluates(upgraded):
    write_example_files(upgraded.folder)
    printed = upgraded.shell(command_lines("README.md")).decode()
    assert "Heat pumps" in printed
    assert re.search(r"(?m)^run +\d", printed)
    assert len(parse((upgraded.folder / "run.jsonl").read_bytes())) == 4
    (example,) = code_blocks("README.md", "python")
    upgraded.run(sys.executable, "-c", example)


def test_the_methods_page_trains_a_model_and_builds_an_index(upgraded):
    write_example_files(upgraded.folder)
    (upgraded.home / "wikipedia.tables").unlink()
    lines = re.sub(r"https://dumps\S+", "wiki.xml", command_lines("methods.md"))
    assert b"Heat pumps" in upgraded.shell(lines)
    assert (upgraded.home / "wikipedia.tables").exists()


def test_the_team_page_checks_backs_up_and_restores(upgraded):
    assert b"no issues" in upgraded.shell(command_lines("team.md"))
    assert len(parse(upgraded.kpweb("export", "Unsplit notes"))) == 16


def test_the_python_example_ranks_and_scores(empty):
    # It is written for a clone, and reads the sample from there.
    (empty.folder / SAMPLE).parent.mkdir(parents=True)
    shutil.copy(CHECKOUT / SAMPLE, empty.folder / SAMPLE)
    (example,) = code_blocks("commands.md", "python")
    *phrases, f1 = empty.run(sys.executable, "-c", example).decode().splitlines()
    assert any(re.fullmatch(r"narrow bays 0\.\d+ \[\(12, 23\)\]", line) for line in phrases)
    assert 0.2 < float(f1) < 1


def test_the_rest_examples_extract_import_score_and_export(empty):
    shutil.copy(empty.folder / "notes.jsonl", empty.folder / "papers.jsonl")
    extract, export = code_blocks("rest.md", "sh")
    (program,) = code_blocks("rest.md", "python")
    with empty.serving(jobs=1) as url:
        variables = {"KPWEB": url, "TOKEN": empty.new_token("script")}
        extracted = json.loads(empty.shell(extract, **variables))
        scores = empty.run(sys.executable, "-c", program, **variables).decode()
        empty.shell(export, **variables)
    assert "Heat pumps" in [phrase["text"] for phrase in extracted["keyphrases"]]
    assert re.search(r"(?m)^Fast 0\.\d+", scores)
    assert len(parse((empty.folder / "corpus.jsonl").read_bytes())) == len(NOTES)


def test_the_plug_in_method_is_found_and_ranks(empty):
    (code,) = code_blocks("development.md", "python")
    (project,) = code_blocks("development.md", "toml")
    package = empty.folder / "package"
    install_plug_in(package, code, tomllib.loads(project)["project"]["entry-points"])
    line = "extract - --method longest --param most_words=3 --format jsonl"
    printed = empty.kpweb(
        *line.split(),
        stdin="The town has a large tidal power station.",
        PYTHONPATH=f"{CHECKOUT}{os.pathsep}{package}",
    )
    best = json.loads(printed)["keyphrases"][0]
    assert (best["text"], best["score"]) == ("large tidal power station", 3)


def install_plug_in(folder, code, entry_points):
    """Write the files that pip would."""
    metadata = folder / "longest-1.dist-info"
    metadata.mkdir(parents=True)
    (folder / "longest.py").write_text(code)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: longest\nVersion: 1\n")
    ((group, methods),) = entry_points.items()
    (metadata / "entry_points.txt").write_text(f"[{group}]\nlongest = {methods['longest']}\n")
