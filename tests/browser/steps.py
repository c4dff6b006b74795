"""What a person does on the pages."""

import re

from playwright.sync_api import expect

PASSWORD = "plum-ladder-42"


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def become_administrator(page, server):
    page.goto(server.setup_link)
    page.fill("[name=username]", "administrator")
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", PASSWORD)
    click(page, "Create and log in")


def upload(page, path):
    click(page, "Upload a corpus", "link")
    page.set_input_files("[name=files]", path)
    click(page, "Import")
    page.wait_for_url(re.compile(r"/corpora/\d+/$"))


def run_and_compare(page):
    click(page, "Run methods", "link")
    click(page, "Run and compare")
    page.wait_for_url(re.compile(r"/comparisons/\d+/"), timeout=120_000)
    expect(page.locator("table.scores tbody tr")).to_have_count(4)


def cytoscape(page, expression):
    return page.locator(".canvas").evaluate(
        f"canvas => {{ const cy = canvas._cyreg.cy; return {expression} }}"
    )


def open_graph(page, label):
    click(page, f"Graph of {label}", "link")
    expect(page.locator(".nodes li").first).to_be_visible()
    assert cytoscape(page, "cy.edges().length") > 0
