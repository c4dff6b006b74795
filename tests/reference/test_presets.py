"""The papers' layouts from the browser, on the real corpora."""

import re
import shutil
import subprocess

from playwright.sync_api import expect

from tests.browser.conftest import browser, new_page  # noqa: F401
from tests.browser.steps import become_administrator, click, upload
from tests.processes import kpweb


def open_preset(page, archive, title):
    upload(page, archive)
    click(page, "Runs and comparisons", "link")
    click(page, title)
    page.wait_for_url(re.compile("/paper/"), timeout=180_000)
    expect(page.locator("#rules")).to_be_visible(timeout=180_000)  # a job may score it first
    expect(page.locator(".problem")).to_have_count(0)


def test_both_presets_run_and_the_latex_compiles(data, server, new_page, tmp_path):  # noqa: F811
    page = new_page()
    become_administrator(page, server)
    open_preset(page, data / "500N-KPCrowd.zip", "The lexical chains paper")
    expect(page.locator(".plot svg")).to_have_count(2)
    expect(page.locator("tbody tr").first).to_contain_text("66.7")

    page.goto(server.url)
    open_preset(page, data / "Hulth2003.tar.gz", "The PhraseRank thesis")
    for table, size in zip(page.locator("table").all(), (4913, 3874), strict=True):
        for row in table.locator("tbody tr").all():
            cells = [cell.replace(",", "") for cell in row.locator("td").all_inner_texts()]
            gold, *kinds = map(int, cells[:4])
            assert (gold, cells[4], cells[6]) == (
                size,
                f"{kinds[0] / size:.4f}",
                f"{sum(kinds) / size:.4f}",
            )

    click(page, "Scores", "link")
    with page.expect_download() as saved:
        click(page, "LaTeX", "link")
    saved.value.save_as(tmp_path / "ours.tex")
    odd = shutil.copy(
        data / "runs/inspec-test.yake3.jsonl", tmp_path / "[R&D] 5% $x_1^2$ #~{é}\\ α<β.jsonl"
    )
    other = data / "runs/inspec-test.keybert.jsonl"
    done = kpweb(
        "evaluate", data / "Hulth2003.tar.gz", other, odd, "--split", "test", "--format", "latex"
    )
    assert r"R\&D" in done.stdout
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs,graphicx}}\begin{{document}}\input{{ours}}{done.stdout}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert compiled.returncode == 0, compiled.stdout
