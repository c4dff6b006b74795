"""The manual's commands, examples and links. Those for REST and the proxy have suites of their own."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import extraction
from kpweb.cli import kpweb as commands
from tests.archives import tarred
from tests.texts import SAMPLE

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_its_python_examples_run(page):
    (example,) = re.findall(r"```python\n(.*?)```", PAGES[ROOT / page], re.DOTALL)
    assert subprocess.run([sys.executable, "-c", example], cwd=ROOT).returncode == 0


def inspec():
    """The sample in Inspec's layout, since the real corpus is not ours to distribute."""
    documents = extraction.read_corpus(SAMPLE)
    return tarred(
        {
            f"{split}/{split}{number}.{suffix}": content
            for split, chosen in {"Training": documents[1:], "Test": documents[:1]}.items()
            for number, own in enumerate(chosen)
            for suffix, content in {"abstr": own.text, "uncontr": "; ".join(own.keyphrases)}.items()
        }
    )


@pytest.mark.parametrize("page", ["README.md", "docs/methods.md", "docs/team.md"])
def test_its_commands_run(page, home, tmp_path, small_dump):
    (tmp_path / "Hulth2003.tar.gz").write_bytes(inspec())
    (tmp_path / "paper.txt").write_text("Heat pumps cut fuel bills.")
    lines = re.findall(r"(?m)^    (export .*|kpweb (?!serve).*)", PAGES[ROOT / page])
    script = re.sub(r"https://dumps\S+", small_dump.name, "\n".join(lines))
    done = subprocess.run(
        ["bash", "-ec", f'kpweb() {{ "$0" -m kpweb "$@"; }}\n{script}', sys.executable],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (len(lines) > 2, done.returncode) == (True, 0), done.stderr


def test_it_lists_every_command_and_only_real_options():
    rows = dict(re.findall(r"(?m)^\| `kpweb (\w+)(.*?)`", PAGES[ROOT / "docs/commands.md"]))
    assert rows.keys() == commands.commands.keys()
    for name, usage in rows.items():
        command = commands.commands[name]
        parameters = (command.commands["build"] if name == "wikipedia" else command).params
        assert {*re.findall(r"--[\w-]+", usage)} <= {
            option for own in parameters for option in own.opts
        }


def test_its_links_and_paths_lead_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
            assert target.exists(), (page, file)
            assert anchor in {
                "",
                *(re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in headings),
            }, (page, anchor)
        for path in re.findall(r"`([\w/]+\.py)`", text):
            assert any(
                next(ROOT.glob(f"{top}/{path}"), None)
                for top in (".", "annotation/**", "extraction/**")
            ), (page, path)
