from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser.steps import (
    become_administrator,
    click,
    cytoscape,
    join,
    open_graph,
    run_and_compare,
    submit,
    upload,
)
from tests.texts import SAMPLE, SAMPLE_TEXTS


def test_from_upload_to_both_graphs(server, new_page):
    page = new_page()
    become_administrator(page, server)
    upload(page, SAMPLE)
    page.fill("[name=q]", "refrigerant")
    expect(page.locator("#documents tbody tr")).to_have_count(1)

    run_and_compare(page)
    page.select_option("#protocol", "exact")
    expect(page.locator("#rules")).to_contain_text("Protocol exact")
    click(page, "Heat pumps in cold climates", "link")
    for outcome in ("hit", "near", "miss"):
        expect(page.locator(f".columns .{outcome}").first).to_be_visible()
        expect(page.locator(f".text mark.{outcome}").first).to_be_visible()
    page.locator(".columns .gold", has_text="refrigerant").hover()
    expect(page.locator("mark.pointed")).to_have_text(["refrigerant"] * 2)
    document = page.url

    open_graph(page, "PhraseRank (WordNet)")
    assert cytoscape(page, "cy.nodes('[?gold]').length") > 0
    before = cytoscape(page, "cy.edges().length")
    page.locator("[name=threshold]").fill("0.3")
    assert cytoscape(page, "cy.edges().length") > before
    page.locator(".nodes button").first.click()
    page.locator(".details button").first.click()
    expect(page.locator(".details")).to_contain_text("Relatedness: 2 ×")
    with page.expect_download() as saved:
        click(page, "Save as PNG")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")

    page.goto(document)
    open_graph(page, "Lexical chains")
    assert cytoscape(page, "cy.nodes('.chain').length") > 0
    before = page.locator(".nodes").inner_text()
    page.select_option("[name=centrality]", "betweenness")
    assert page.locator(".nodes").inner_text() != before
    page.reload()
    expect(page.locator("[name=centrality]")).to_have_value("betweenness")


def test_trying_a_long_text_draws_a_readable_graph_for_each_method(server, new_page):
    page = new_page()
    become_administrator(page, server)
    click(page, "Try a text", "link")
    page.fill("[name=text]", "\n\n".join(SAMPLE_TEXTS))
    for method in ("phraserank", "chains", "textrank", "multipartiterank"):
        page.check(f"[value={method}]")
    click(page, "Extract")
    expect(page.locator(".graph")).to_have_count(4)
    for graph in page.locator(".graph").all():
        expect(graph.locator(".nodes li").first).to_be_visible()
        assert (
            cytoscape(graph, "parseFloat(cy.nodes('[node]')[0].style('font-size')) * cy.zoom()") > 8
        )


def test_a_report_is_charted_and_a_document_is_worked_on_in_place(server, new_page):
    page = new_page()
    become_administrator(page, server)
    upload(page, SAMPLE)
    run_and_compare(page)
    page.evaluate("window.stays = true")
    page.select_option("#cutoff", "3")
    expect(page.locator("#scores thead")).to_contain_text("F1@3")
    assert page.evaluate("window.stays")
    click(page, "Charts", "link")
    expect(page.locator(".plot svg")).to_have_count(4)
    with page.expect_download() as saved:
        click(page, "Save as SVG")
    assert "Lexical chains" in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())

    click(page, "Scores", "link")
    click(page, "Heat pumps in cold climates", "link")
    left, right = page.locator(".graph").nth(0), page.locator(".graph").nth(1)
    expect(right.locator(".nodes li").first).to_be_visible()
    page.select_option("#right", label="TextRank")
    expect(page.locator(".graphs h3").nth(1)).to_have_text("TextRank")
    page.wait_for_function(
        "() => [...document.querySelectorAll('.nodes')].every((list) => list.children.length)"
    )
    page.locator(".columns button", has_text="outdoor coil").first.click()
    selected = "cy.$(':selected').map((node) => node.data('label'))"
    assert cytoscape(left, selected) == ["outdoor coil"]
    assert set(cytoscape(right, selected)) == {"outdoor", "coil"}
    expect(page.locator("#why")).to_contain_text("Its own preference")
    expect(page.locator(".columns [aria-pressed=true]").nth(1)).to_contain_text("outdoor coil")
    cytoscape(left, "cy.nodes('[label=\"compressor\"]').emit('tap') && null")
    expect(page.locator("mark.pointed").first).to_have_text("compressor")
    assert cytoscape(right, selected) == ["compressor"]

    page.select_option("#vary", label="PhraseRank (WordNet)")
    before = page.locator("#column-trial ol").inner_text()
    page.select_option("[name$=-variant]", "PG")
    expect(page.locator("#column-trial h2")).to_contain_text("variant=PG")
    assert page.locator("#column-trial ol").inner_text() != before
    page.reload()
    expect(page.locator("#column-trial h2")).to_contain_text("variant=PG")


def test_a_judge_ticks_phrases_and_the_report_gains_a_column(server, new_page):
    page = new_page()
    become_administrator(page, server)
    upload(page, SAMPLE)
    run_and_compare(page)
    click(page, "Have people judge", "link")
    click(page, "Open the campaign")
    judge = join(new_page(), page.get_by_label("Invite link").input_value(), "judge")
    for box in judge.locator("#pool input").all():
        box.check()
    submit(judge)
    expect(judge.locator("#pool :checked")).to_have_count(0)
    click(page, "Judged precision", "link")
    expect(page.locator("#scores tbody tr").first.locator("td").last).to_have_text("100.0")
