"""The labelling page, on texts and in situations where annotation tools go wrong."""

import json
import re
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    PHONE,
    become_administrator,
    click,
    click_word,
    drag,
    has_phrases,
    has_saved,
    join,
    open_campaign,
    point,
    run_and_compare,
    submit,
    swipe,
    upload,
)
from tests.processes import Server

BANK = "The central bank raised interest rates.\n\n\nCentral banks fear inflation and real-time prices."
NEXT = "Another story follows."


class Site:
    """One server and one researcher for the whole file, and a new campaign for each test."""

    def __init__(self, server, page, folder):
        self.server, self.page, self.folder = server, page, folder
        become_administrator(page, server)

    def corpus(self, *documents):
        path = self.folder / f"{uuid4().hex}.jsonl"
        path.write_text(
            "\n".join(json.dumps(d if isinstance(d, dict) else {"text": d}) for d in documents)
        )
        self.page.goto(self.server.url)
        upload(self.page, path)
        self.corpus_url = self.page.url

    def campaign(self, *documents, **settings):
        if documents:
            self.corpus(*documents)
        invite = open_campaign(self.page, **settings)
        self.url = self.page.url.removesuffix("invites/")
        return invite

    def answers(self):
        """The labels of each answer to the first document."""
        export = f"{self.corpus_url}export/?form=jsonl&content=answers:{self.url.split('/')[-2]}"
        first = self.page.request.get(export).text().split("\n")[0] or "{}"
        return [own["keyphrases"] for own in json.loads(first).get("annotations", [])]


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelling")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KPWEB_HOME", str(folder / "home"))
        with Server() as server:
            yield Site(server, browser.new_page(), folder)


@pytest.fixture
def desk(site, new_page):
    return lambda text=BANK, **options: join(
        new_page(**options), site.campaign(text, NEXT), "first"
    )


def lit(page):
    return page.locator("#text .lit.word").all_text_contents()


def test_offsets_count_code_points_and_slice_out_the_phrase(site, desk):
    text = "📉 Oil prices fall 👨‍👩‍👧 families 𝛼 decay.\r\n\r\n"
    text += "A\ttab\tstop, no\u00a0break, two  spaces, line\r\nend."
    phrases = [
        "Oil prices",
        "families",
        "decay",
        "tab\tstop",
        "no\u00a0break",
        "two  spaces",
        "line\r\nend",
    ]
    page = desk(text)
    for phrase in phrases:
        drag(page, phrase)
    submit(page)
    [labels] = site.answers()
    assert labels[0]["spans"] == [[2, 12]]
    assert [text[slice(*label["spans"][0])] for label in labels] == phrases
    assert [label["text"] for label in labels] == phrases


def test_a_drag_snaps_to_words_and_can_be_removed(desk):
    page = desk()
    drag(page, "ntral ba")
    has_saved(page, "central bank")
    assert lit(page) == ["central", "bank", "Central", "banks"]
    click(page, "Remove central bank")
    x, y = point(page, "Central")
    drag(page, "Central banks fe", start=(x + 200, y - 30))  # from the blank line above
    has_saved(page, "Central banks fear")
    click(page, "Remove Central banks fear")
    has_saved(page)
    assert lit(page) == []


def test_nested_and_crossing_phrases_are_all_kept(site, desk):
    page = desk()
    drag(page, "central bank")
    click_word(page, "bank")
    drag(page, "nk raised inter")
    click_word(page, "time")
    page.keyboard.down("Shift")
    click_word(page, "prices")
    page.keyboard.up("Shift")
    submit(page)
    assert site.answers() == [
        [
            {"text": "central bank", "spans": [[4, 16]]},
            {"text": "bank", "spans": [[12, 16]]},
            {"text": "bank raised interest", "spans": [[12, 32]]},
            {"text": "real-time prices", "spans": [[75, 91]]},
        ]
    ]


def test_a_phrase_is_whole_words_with_one_key_and_one_undo(desk):
    page = desk("The art of the party: Arts at the university and in the universe.")
    click_word(page, "art")
    click_word(page, "Arts")
    has_saved(page, "art")
    assert lit(page) == ["art", "Arts"]
    click(page, "Undo")
    assert lit(page) == []
    click(page, "Redo")
    page.mouse.dblclick(*point(page, "university"))
    assert lit(page) == ["art", "Arts", "university"]
    click_word(page, "universe")
    has_saved(page, "art", "university", "universe")


def test_typed_phrases_light_up_or_say_that_they_are_absent(desk):
    page = desk()
    for phrase in ("Interest Rate", "<b>monetary</b> policy", "INTEREST-RATES"):
        page.fill("#typed", phrase)
        page.keyboard.press("Enter")
    has_saved(page, "Interest Rate", "<b>monetary</b> policy")
    expect(page.locator("#phrases small")).to_have_text(["1×", "not in the text"])
    page.locator("#phrases li").last.drag_to(
        page.locator("#phrases li").first, source_position={"x": 9, "y": 9}
    )
    has_saved(page, "<b>monetary</b> policy", "Interest Rate")
    page.reload()
    has_saved(page, "<b>monetary</b> policy", "Interest Rate")
    assert lit(page) == ["interest", "rates"]


def test_two_places_of_one_phrase_are_two_votes_for_it(site, new_page):
    invite = site.campaign("Inflation rose. Some fear inflation; others like inflation.")
    for name, word, nth in [("first", "Inflation", 0), ("second", "inflation", 1)]:
        page = join(new_page(), invite, name)
        click_word(page, word, nth)
        submit(page)
    site.page.goto(site.url)
    expect(site.page.locator("#agreement")).to_contain_text("Dice 1.000")
    site.page.locator("[id^=task-]").click()
    expect(site.page.locator(".ballot tbody td.number")).to_have_text(["2"])


@pytest.mark.parametrize("fault", ["offline", "error", "lost reply"])
def test_a_failed_submission_is_told_kept_and_retried(site, desk, fault):
    page = desk()
    faults = {
        "offline": lambda route: route.abort(),
        "error": lambda route: route.fulfill(status=502, body="Bad gateway"),
        "lost reply": lambda route: (route.fetch(), route.abort()),
    }
    page.route("**/answers/*/", faults[fault])
    click_word(page, "inflation")
    click(page, "Submit")
    expect(page.locator("#saved")).to_contain_text("Not sent yet")
    has_phrases(page, "inflation")
    page.unroute_all(behavior="wait")
    expect(page.locator("#text")).to_have_text(NEXT)
    assert [[label["text"] for label in labels] for labels in site.answers()] == [["inflation"]]


def test_work_survives_a_killed_server_and_a_closed_tab(site, desk):
    page = desk()
    click_word(page, "inflation")
    has_saved(page, "inflation")
    site.server.kill()
    click_word(page, "prices")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    url, again = page.url, page.context.new_page()
    page.close()
    site.server.restart()
    again.goto(url)
    has_saved(again, "inflation", "prices")
    assert again.evaluate("localStorage.length") == 0
    again.reload()
    has_saved(again, "inflation", "prices")


def test_a_stale_tab_overwrites_nothing_and_a_double_click_submits_once(site, desk):
    page = desk()
    stale = page.context.new_page()
    stale.goto(page.url)
    click_word(page, "inflation")
    has_saved(page, "inflation")
    click_word(stale, "prices")
    expect(stale.locator("#theirs")).to_have_text("inflation")
    click(page, "My answers", "link")
    expect(page.locator("tbody td:nth-child(2)")).to_have_text("inflation")
    click(stale, "Keep both")
    has_saved(stale, "inflation", "prices")
    stale.dblclick("#submit", delay=60)
    expect(stale.locator("#text")).to_have_text(NEXT)
    expect(stale.locator("#progress")).to_have_text("1 done")
    assert [len(labels) for labels in site.answers()] == [2]


def test_skipping_no_keyphrases_and_going_back(site, new_page):
    page = join(
        new_page(), site.campaign(BANK, NEXT, "A third.", min_phrases=2, max_phrases=2), "first"
    )
    click_word(page, "inflation")
    click(page, "Submit")
    expect(page.locator("#problem")).to_contain_text("Give 2 to 2 phrases")
    click_word(page, "prices")
    click_word(page, "bank")
    expect(page.locator("#problem")).to_contain_text("at most 2")
    submit(page)
    click(page, "Skip")
    page.fill("#reason", "Too short")
    submit(page, "Skip it")
    page.wait_for_timeout(450)  # a sooner click counts as the echo of the last
    submit(page, "No keyphrases")
    click(page, "My answers", "link")
    expect(page.locator("tbody td:last-child")).to_have_text(["submitted", "skipped", "submitted"])
    page.locator("tbody a").last.click()
    click(page, "Move up prices")
    has_saved(page, "prices", "inflation")
    assert site.answers()[0][0]["text"] == "inflation"
    submit(page)
    assert site.answers()[0][0]["text"] == "prices"


def test_a_closed_campaign_says_so_and_keeps_the_draft(site, desk):
    page = desk()
    click(site.page, "Close")
    click_word(page, "inflation")
    click(page, "Submit")
    expect(page.locator("#problem")).to_contain_text("This campaign is closed")
    has_saved(page, "inflation")
    click(site.page, "Reopen")
    page.reload()
    submit(page)
    assert len(site.answers()) == 1


def test_new_guidelines_reach_an_open_page_as_harmless_text(site, desk):
    page = desk()
    click(site.page, "Settings", "link")
    site.page.fill(
        "[name=guidelines]", "Mark **nouns**. <img src=x onerror=alert(1)> [a](javascript:alert(1))"
    )
    click(site.page, "Save")
    click_word(page, "inflation")
    expect(page.locator("#note")).to_contain_text("The guidelines have changed")
    expect(page.locator("#guidelines strong")).to_have_text("nouns")
    expect(page.locator("#guidelines :is(img, a)")).to_have_count(0)


def test_practice_shows_its_solution_and_suggestions_are_recorded(site, new_page):
    site.corpus(BANK, {"text": "Solar panels cut bills.", "keyphrases": ["solar panel", "bills"]})
    corpus = site.page.url
    run_and_compare(site.page)
    site.page.goto(corpus)
    page = join(new_page(), site.campaign(known_gold=1, practice_count=1, suggestions=1), "first")
    expect(page.locator("#progress")).to_have_text("Practice 1 of 1")
    click_word(page, "bills")
    click(page, "Submit")
    expect(page.locator("#solution")).to_contain_text("You earned 67%")
    submit(page, "Continue")
    click(page, "+ interest rates")
    click_word(page, "fear")
    submit(page)
    assert [label.get("suggested") for label in site.answers()[0]] == [True, None]


def test_a_finger_taps_extends_and_swipes(desk):
    page = desk(**PHONE)
    page.touchscreen.tap(*point(page, "inflation"))
    page.tap("#earlier")
    swipe(page, "entral bank")
    has_saved(page, "fear inflation", "central bank")
    page.locator(".brand").evaluate("(own) => (own.textContent = 'W'.repeat(40))")
    too_wide = "() => [...document.querySelectorAll('body *')].filter((own) => own.getBoundingClientRect().right > 375)"
    assert page.evaluate(f"({too_wide})().map((own) => own.outerHTML.slice(0, 80))") == []
    expect(page.locator("#submit")).to_be_in_viewport(ratio=1)


def test_the_last_slot_goes_to_one_person_who_alone_can_open_it(site, new_page):
    invite = site.campaign(BANK, answers_per_document=1)
    first, second = join(new_page(), invite, "first"), new_page()
    second.goto(invite)
    second.fill("[name=name]", "second")
    click(second, "Join")
    click(second, "Start labelling", "link")
    expect(second.locator("h1")).to_contain_text("nothing more")
    assert second.goto(first.url).status == 404
    for page in ("", "annotators.csv", "gold/"):
        second.goto(site.url + page)
        expect(second).to_have_url(re.compile("/login/"))
