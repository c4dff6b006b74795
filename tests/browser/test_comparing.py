from playwright.sync_api import expect

from tests.browser.steps import (
    become_administrator,
    click,
    cytoscape,
    open_graph,
    run_and_compare,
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
    page.get_by_role("button", name="refrigerant", exact=True).hover()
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
    click(page, "Extract")
    expect(page.locator(".graph")).to_have_count(4)
    for graph in page.locator(".graph").all():
        expect(graph.locator(".nodes li").first).to_be_visible()
        assert (
            cytoscape(graph, "parseFloat(cy.nodes('[node]')[0].style('font-size')) * cy.zoom()") > 8
        )
