"""Campaigns, and annotators who send what the labelling page sends."""

from uuid import uuid4

from django.test import Client

from annotation.campaigns.models import Annotator, Answer, Campaign
from annotation.campaigns.services import campaigns, people


def campaign_of(corpus, **settings):
    campaign = campaigns.create(Campaign(corpus=corpus, name="Pilot", **settings), "Mark phrases.")
    people.invite(campaign)
    return campaign


class Person(Client):
    def __init__(self, campaign, name="someone", query="", **fields):
        super().__init__()
        self.home, self.secret, self.task = f"/label/{campaign.pk}/", uuid4().hex, None
        self.joined = self.post(
            campaign.invites.first().get_absolute_url() + query,
            {"secret": self.secret, "name": name, **fields},
        )
        self.record = Annotator.objects.filter(campaign=campaign, name=name).last()

    def take(self):
        self.page = self.get(self.home, follow=True)
        self.task = self.page.context["data"]["assignment"] if "data" in self.page.context else None
        return self.task

    def send(self, action, *phrases, **more):
        labels = [{"text": phrase} if isinstance(phrase, str) else phrase for phrase in phrases]
        change = {
            "action": action,
            "keyphrases": labels,
            "revision": 0,
            "tab": "a",
            "sequence": 1,
            "guidelines": 1,
        }
        reply = self.post(
            (self.task or self.take())["url"], change | more, content_type="application/json"
        ).json()
        self.task = reply.get("next", self.task)
        return reply

    def submit(self, *phrases, **more):
        return self.send("submit", *phrases, **more)

    def finish(self, *phrases):
        self.take()
        while self.task:
            assert self.submit(*phrases)["problem"] is None
        return self


def counted(campaign):
    """The number of answers that count, for each document."""
    answers = Answer.objects.filter(state="submitted", annotator__excluded=False)
    return [answers.filter(task=task).count() for task in campaign.tasks.filter(kind="work")]
