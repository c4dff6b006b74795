"""Parts of pages that htmx updates: polls, searches, controls and posts, also when they fail."""

import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from django.template.loader import render_to_string
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from annotation.accounts.models import User
from annotation.corpora import parts
from annotation.experiments import preparing
from annotation.experiments.services import start_runs
from annotation.jobs.models import Worker
from annotation.transfer.importing import import_documents
from extraction.methods.registry import configure
from tests.browser.steps import click, cytoscape
from tests.site.crowd import Person, campaign_of
from tests.site.helpers import work
from tests.texts import SAMPLE

OUTAGE = "The database is away."
# What the page says of each way to fail.
CAUSES = {"no answer": "The server did not answer.", "outage": OUTAGE, "proxy": "error 502"}


@pytest.fixture
def site(transactional_db, home, live_server, new_page):
    """The sample corpus, and its owner's browser. No worker runs, so a job waits for `work`."""
    owner = User.objects.create_user("owner")
    corpus = import_documents([SAMPLE], "Sample", owner).corpus
    client = Client()
    client.force_login(owner)
    page = new_page(base_url=live_server.url)
    cookies = [
        {"name": name, "value": cookie.value, "url": live_server.url}
        for name, cookie in client.cookies.items()
    ]
    page.context.add_cookies(cookies)
    yield SimpleNamespace(owner=owner, corpus=corpus, page=page)
    # A poll must not meet the database while it is emptied.
    page.close()


@pytest.fixture
def job(site):
    methods = [configure("textrank"), configure("singlerank"), configure("positionrank")]
    return start_runs(site.corpus, "", methods, site.owner)


@pytest.fixture
def report(site, job):
    """The page of a finished comparison."""
    work()
    visit(site.page, site.corpus.comparisons.get().get_absolute_url())
    return site.page


@pytest.fixture
def document(site, job):
    """The page of a compared document, with two graphs."""
    work()
    comparison = site.corpus.comparisons.get()
    first = site.corpus.documents.first()
    visit(site.page, f"{comparison.get_absolute_url()}documents/{first.pk}/")
    expect(site.page.locator(".nodes li:first-child")).to_have_count(2)
    return site.page


@pytest.fixture
def campaign(site):
    campaign = campaign_of(site.corpus, answers_per_document=1)
    Person(campaign).submit("energy", "water", "heat")
    return campaign


@pytest.fixture
def ballot(site, campaign):
    """The page where the one answered document is adjudicated."""
    task = campaign.tasks.get(answers__state="submitted")
    visit(site.page, f"/campaigns/{campaign.pk}/documents/{task.pk}/")
    return site.page


def visit(page, path):
    page.goto(path)
    page.wait_for_selector("[data-htmx-powered]", state="attached")
    page.evaluate("window.stays = true")


def was_not_reloaded(page):
    return page.evaluate("window.stays === true")


def fail_requests(page, fault):
    """Until `page.unroute_all`."""

    def fail(route):
        if fault == "no answer":
            route.abort()
        elif fault == "outage":
            body = render_to_string("problem.html", {"problem": OUTAGE})
            route.fulfill(status=503, content_type="text/html", body=body)
        else:
            route.fulfill(status=502, content_type="text/html", body="<h1>Bad Gateway</h1>")

    page.route(lambda url: "/static/" not in url, fail)


def hold_next_request(page):
    """A list that gets the request's route, which waits until it is continued."""
    held = []
    page.route(lambda url: "/static/" not in url, lambda route: held.append(route), times=1)
    return held


def test_a_job_is_watched_through_failures_to_its_result(site, job):
    page = site.page
    page.clock.install()
    page.goto("/jobs/")
    visit(page, job.get_absolute_url())
    page.focus("#cancel-button")
    card = page.query_selector("#status")
    page.wait_for_function("card => !card.isConnected", arg=card)
    expect(page.locator("#cancel-button")).to_be_focused()

    for fault, cause in CAUSES.items():
        fail_requests(page, fault)
        page.clock.fast_forward(3000)
        expect(page.locator("#failure")).to_contain_text(cause)
        expect(page.locator("#status")).to_contain_text("You can leave this page")
        expect(page.locator("h1")).to_have_text(job.title)
    page.unroute_all()
    page.clock.fast_forward(3000)
    expect(page.locator("#failure")).to_have_count(0)
    expect(page.locator("#cancel-button")).to_be_focused()
    assert was_not_reloaded(page)

    work()
    page.wait_for_url(re.compile(r"/comparisons/\d+/"))
    expect(page.get_by_role("status")).to_have_count(1)
    page.go_back()
    expect(page).to_have_url("/jobs/")


def test_the_dashboard_polls_on_after_a_failure(site, campaign):
    page = site.page
    page.clock.install()
    visit(page, campaign.get_absolute_url())
    fail_requests(page, "outage")
    page.clock.fast_forward(5000)
    expect(page.locator("#failure")).to_have_text(f"This page is not up to date. {OUTAGE}")
    expect(page.locator("#coverage b")).to_have_text("1")

    page.unroute_all()
    Person(campaign, "another").submit("energy")
    page.clock.fast_forward(5000)
    expect(page.locator("#coverage b")).to_have_text("2")
    expect(page.locator("#failure")).to_have_count(0)
    expect(page.locator("h1")).to_have_count(1)
    assert was_not_reloaded(page)

    click(page, "Corpora", "link")
    page.go_back()
    expect(page.locator("main #coverage")).to_be_visible()


def test_a_search_replaces_the_url_and_is_there_to_come_back_to(site):
    page = site.page
    visit(page, site.corpus.get_absolute_url())
    entries = page.evaluate("history.length")
    page.fill("[name=q]", "refrigerant")
    expect(page.locator("#documents tbody tr")).to_have_count(1)
    expect(page).to_have_url(re.compile(r"\?q=refrigerant"))
    expect(page.locator("[name=q]")).to_be_focused()
    assert page.evaluate("history.length") == entries

    fail_requests(page, "proxy")
    page.fill("[name=q]", "bees")
    expect(page.locator("#failure")).to_be_visible()
    expect(page).to_have_url(re.compile(r"\?q=refrigerant"))
    page.unroute_all()

    # Once more, since the browser caches nothing while requests are routed.
    with page.expect_response(re.compile("q=refrigerant")):
        page.fill("[name=q]", "refrigerant")
    expect(page.locator("#failure")).to_have_count(0)
    page.click("#documents a")
    page.wait_for_url(re.compile(r"/documents/\d+/"))
    page.go_back()
    expect(page.locator("[name=q]")).to_have_value("refrigerant")
    expect(page.locator("#documents tbody tr")).to_have_count(1)


def test_controls_redraw_in_place_and_back_and_forward_follow(report):
    page, heading = report, report.locator("#scores thead")
    page.focus("#cutoff")
    for cutoff in ("3", "5"):
        page.select_option("#cutoff", cutoff)
        expect(heading).to_contain_text(f"F1@{cutoff}")
        expect(page).to_have_url(re.compile(f"cutoff={cutoff}"))
    expect(page.locator("#cutoff")).to_be_focused()
    assert was_not_reloaded(page)

    for move, cutoff in [("back", "3"), ("back", "10"), ("forward", "3"), ("forward", "5")]:
        with page.expect_event("load"):
            page.evaluate(f"history.{move}()")
        expect(heading).to_contain_text(f"F1@{cutoff}")
        expect(page.locator("#cutoff")).to_have_value(cutoff)


def test_a_slow_redraw_is_waited_for_and_a_failed_one_is_shown(report):
    page = report
    page.clock.install()
    held = hold_next_request(page)
    page.select_option("#cutoff", "3")
    expect(page.locator("main")).to_have_css("opacity", "0.6")
    page.clock.fast_forward("10:00")
    held[0].continue_()
    expect(page.locator("#scores thead")).to_contain_text("F1@3")
    expect(page.locator("main")).to_have_css("opacity", "1")

    fail_requests(page, "no answer")
    page.select_option("#cutoff", "5")
    expect(page.locator("#failure")).to_contain_text(CAUSES["no answer"])

    fail_requests(page, "outage")
    page.select_option("#cutoff", "10")
    expect(page.locator("main .problem")).to_have_text(OUTAGE)
    expect(page).to_have_url(re.compile("cutoff=10"))


def test_charts_start_once_and_are_torn_down(report):
    page = report
    visit(page, f"{page.url}charts/")
    expect(page.locator(".plot svg")).to_have_count(4)
    old = page.locator(".plot").first.evaluate_handle("plot => echarts.getInstanceByDom(plot)")
    page.select_option("#protocol", "exact")
    expect(page.locator("#rules")).to_contain_text("Protocol exact")
    expect(page.locator(".plot svg")).to_have_count(4)
    assert old.evaluate("chart => chart.isDisposed()")


def test_an_unchanged_graph_keeps_its_layout_and_a_changed_one_is_torn_down(document):
    page = document
    left, right = page.locator(".graph").all()
    positions = "cy.nodes().map((node) => node.position())"
    cytoscape(left, "cy.nodes()[0].position({ x: 1, y: 2 }) && null")
    layout, layers = cytoscape(left, positions), left.locator("canvas").count()
    old = right.locator(".canvas").evaluate_handle("canvas => canvas._cyreg.cy")

    page.select_option("#right", label="PositionRank")
    expect(page.locator(".graphs h3").last).to_have_text("PositionRank")
    expect(right.locator(".nodes li").first).to_be_visible()
    assert cytoscape(left, positions) == layout
    assert left.locator("canvas").count() == right.locator("canvas").count() == layers
    assert old.evaluate("cy => cy.destroyed()")


def test_forward_returns_to_a_graph_whose_settings_were_changed(document):
    page = document
    page.select_option("#right", "")
    expect(page.locator(".graph")).to_have_count(1)
    page.locator("[name=shown]").fill("5")
    expect(page).to_have_url(re.compile("shown=5"))
    with page.expect_event("load"):
        page.evaluate("history.back()")
    expect(page.locator(".graph")).to_have_count(2)
    page.evaluate("history.forward()")
    expect(page.locator(".graph")).to_have_count(1)
    expect(page.locator("[name=shown]")).to_have_value("5")


def test_the_reasons_for_a_rank_outlast_a_redraw_and_a_failure(document):
    page, panel, address = document, document.locator("#why"), document.url
    phrases = page.locator("[id^=column-] button[data-mark]")
    phrases.first.click()
    expect(panel).to_contain_text("is at rank 1")
    assert page.url == address

    page.select_option("#protocol", "exact")
    expect(page).to_have_url(re.compile("protocol=exact"))
    expect(panel).to_contain_text("is at rank 1")

    fail_requests(page, "outage")
    phrases.nth(1).click()
    expect(page.locator("#failure")).to_contain_text(OUTAGE)
    expect(panel).not_to_contain_text(OUTAGE)


def test_quick_decisions_are_all_stored_and_shown(ballot):
    page = ballot
    held = hold_next_request(page)
    for decision in ("Reject energy", "Reject water", "Accept heat"):
        click(page, decision)
    held[0].continue_()
    expect(page.locator(".ballot b")).to_have_text(["✗ rejected", "✗ rejected", "✓ accepted"])
    expect(page.get_by_label("Undo heat")).to_be_focused()

    page.fill("#missed", "cold climates")
    click(page, "Accept it")
    expect(page.locator(".ballot tbody tr")).to_have_count(4)
    assert was_not_reloaded(page)


def test_a_failed_decision_says_so_and_can_be_made_again(ballot):
    page = ballot
    for fault, cause in CAUSES.items():
        fail_requests(page, fault)
        click(page, "Reject water")
        expect(page.locator("#failure")).to_contain_text(re.compile(f"That was not done.*{cause}"))
        expect(page.locator("#failure")).to_be_in_viewport()
    page.unroute_all()
    click(page, "Reject water")
    expect(page.locator(".ballot b")).to_have_text("✗ rejected")
    expect(page.locator("#failure")).to_have_count(0)


def test_a_failed_preview_of_a_rule_says_so(site, campaign):
    page = site.page
    visit(page, f"/campaigns/{campaign.pk}/gold/")
    page.select_option("[name=kind]", "union")
    expect(page.locator("tr.chosen")).to_contain_text("every phrase")
    fail_requests(page, "outage")
    page.fill("[name=min_answers]", "2")
    expect(page.locator("#failure")).to_have_text(f"That was not done. {OUTAGE}")
    expect(page.locator("tr.chosen")).to_contain_text("every phrase")


def test_an_ended_session_leads_to_a_whole_login_page(ballot):
    page = ballot
    Session.objects.all().delete()
    click(page, "Reject water")
    page.wait_for_url(re.compile(r"/login/\?next=/campaigns/"))
    expect(page.locator("[name=password]")).to_be_visible()
    expect(page.get_by_role("button", name="Log out")).to_have_count(0)


def test_a_report_shows_its_progress_and_then_the_view_that_was_chosen(report, monkeypatch):
    monkeypatch.setattr(preparing, "PAGE_CHARACTERS", 0)
    Worker.objects.update_or_create(name="idle", seen=timezone.now() + timedelta(seconds=9))
    report.select_option("[name=gold]", "present")
    expect(report.locator("#preparing progress")).to_be_visible()
    work()
    expect(report.locator("#rules")).to_contain_text("without the phrases that are absent")
    assert "gold=present" in report.url


def test_a_long_documents_graphs_arrive_without_losing_what_is_typed(document, monkeypatch):
    monkeypatch.setattr(parts, "LONG_CHARACTERS", 100)
    monkeypatch.setattr(parts, "PART_CHARACTERS", 100)
    Worker.objects.create(name="idle", seen=timezone.now() + timedelta(seconds=9))
    document.select_option("[name=vary]", index=1)
    expect(document.locator("#preparing progress")).to_be_visible()
    (field := document.locator("[name$=stop_words]")).press_sequentially("hea")
    work()
    document.wait_for_url(re.compile("stop_words=hea"))
    expect(field).to_have_value("hea")
    expect(field).to_be_focused()
    expect(document.locator(".graph").first).to_be_visible()
    document.get_by_role("link", name=re.compile("^Find ")).first.click()
    expect(document.locator("button[aria-pressed=true]").first).to_be_visible()
