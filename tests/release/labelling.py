"""A program for the release's REST API: campaigns, from invites to frozen gold.

It filled the stored home folder, and it must still run. The annotators are played by the program.
"""

from tests.release.client import Client
from tests.release.research import NOTES

GOLD_BY_TEXT = {note["text"]: note.get("keyphrases") for note in NOTES}
DRAFT = [{"text": "brouillon ✍️ 𝛽"}]
VOTING_RULE = {"kind": "votes", "threshold": 2, "min_answers": 2}


class Annotator(Client):
    def __init__(self, url, invite, **about):
        joined = Client(url).post("labelling/join/", invite=invite["secret"], agreed=True, **about)
        super().__init__(url, joined["token"])
        self.token = joined["token"]

    def send(self, answer, action, keyphrases, **more):
        change = {"action": action, "keyphrases": keyphrases, "revision": answer["revision"]}
        return self.call("PUT", f"labelling/{answer['id']}/", json=change | more)

    def label(self, documents, choice):
        """Submit a slice of the gold, or of the phrases to judge, for each of the next documents."""
        for _ in range(documents):
            answer = self.post("labelling/next/")
            phrases = (answer["pool"] or GOLD_BY_TEXT[answer["text"]] or ["harbour"])[choice]
            labels = [_marked(phrase, answer["text"]) for phrase in phrases]
            if labels and not answer["pool"]:
                labels[0]["suggested"] = True
            submitted = self.send(answer, "submit", labels, seconds=0.001)
        return submitted


def run_open_campaign(api, ids):
    """With practice, a check, suggestions, two versions of the guidelines, and frozen gold."""
    campaign = api.post(
        "campaigns/",
        corpus=ids["corpus"],
        name="Open étude",
        guidelines="Mark the *main* topics.",
        split="train",
        answers_per_document=3,
        suggestions=ids["run"],
        known_gold=ids["gold"],
        practice_count=1,
        check_count=1,
        check_every=2,
        consent="I agree that my answers are published.",
        completion_code="DONE-42",
    )["id"]
    invite = api.post("invites/", campaign=campaign, label="Team", cap=10)
    crowd_invite = api.post("invites/", campaign=campaign, label="Crowd", needs_id=True)
    revoked = api.post("invites/", campaign=campaign, label="Leaked")
    api.call("DELETE", f"invites/{revoked['id']}/")

    first = Annotator(api.url, invite, name="annotator 1")
    last_answer = first.label(6, slice(0, 3))
    api.call("PATCH", f"campaigns/{campaign}/", json={"guidelines": "Mark **whole** phrases 🖍."})
    second = Annotator(api.url, crowd_invite, platform_id="crowd-2")
    second.label(6, slice(1, 4))
    excluded = Annotator(api.url, invite, name="annotator 3")
    excluded.label(4, slice(3, 4))

    # These leave a draft over a submitted answer, and a skipped, a claimed and a lapsed answer.
    first.send(last_answer, "save", DRAFT)
    second.send(second.post("labelling/next/"), "skip", [], reason="Hors sujet")
    second.send(second.post("labelling/next/"), "save", DRAFT)
    excluded.send(excluded.post("labelling/next/"), "save", DRAFT)
    last_joined = api.results(f"campaigns/{campaign}/annotators/")[-1]["id"]
    api.call("PUT", f"annotators/{last_joined}/", json={"excluded": True})

    _adjudicate(api, campaign)
    frozen = api.post(f"campaigns/{campaign}/gold/", **VOTING_RULE)["id"]
    api.post(f"gold-sets/{frozen}/revote/", kind="union")
    api.post("comparisons/", runs=[ids["run"]], gold=frozen)
    return {
        "campaign": campaign,
        "frozen_gold": frozen,
        "invite": invite["secret"],
        "revoked_invite": revoked["secret"],
        "annotators": {"first": first.token, "second": second.token, "excluded": excluded.token},
    }


def run_other_campaigns(api, ids):
    """One that is judged and closed, one that is paused, and one that is deleted, whose id it returns."""
    judged = _small_campaign(api, ids, name="Judged", judged=ids["small_comparison"], judged_top=3)
    api.call("PATCH", f"campaigns/{judged}/", json={"state": "closed"})
    paused = _small_campaign(api, ids, name="Paused pilot", sample_size=3, seed=5, cap=2)
    api.call("PATCH", f"campaigns/{paused}/", json={"state": "paused"})
    deleted = _small_campaign(api, ids, name="Deleted pilot")
    api.call("DELETE", f"campaigns/{deleted}/")
    return deleted


def _small_campaign(api, ids, **settings):
    campaign = api.post("campaigns/", corpus=ids["corpus"], split="train", **settings)["id"]
    invite = api.post("invites/", campaign=campaign)
    Annotator(api.url, invite, name="annotator 4").label(2, slice(0, 2))
    return campaign


def _adjudicate(api, campaign):
    """Each verdict, on a document of its own, changes what the votes alone would give."""
    answers = api.results(f"campaigns/{campaign}/answers/?state=submitted")
    work = [answer for answer in answers if answer["kind"] == "work"]
    choices = {"accept": slice(0, 1), "reject": slice(1, 2), "merge": slice(1, 3)}
    for answer, (verdict, choice) in zip(work, choices.items(), strict=False):
        phrases = [label["text"] for label in answer["keyphrases"][choice]]
        decision = {"document": answer["document"], "verdict": verdict, "phrases": phrases}
        api.post(f"campaigns/{campaign}/decisions/", **decision)


def _marked(phrase, text):
    start = text.find(phrase)
    if start < 0:
        return {"text": phrase}
    return {"text": phrase, "spans": [[start, start + len(phrase)]]}
