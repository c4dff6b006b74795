"""Saving, submitting and skipping. A message may come late, twice, or from a tab that is out of date."""

from typing import Annotated, Literal

import msgspec
from django.utils import timezone
from msgspec import Meta

from annotation.campaigns.models import MAX_PHRASES, Answer, Campaign, Task
from annotation.campaigns.services import slots
from annotation.prepared import save_fields
from extraction.corpus.document import Label, check_spans
from extraction.errors import InputError
from extraction.evaluation.quality import answer_flags, credit
from extraction.text.keys import phrase_key

MAX_PHRASE_LENGTH = 500
State = Answer.State
_CHANGEABLE_FIELDS = [
    field.name
    for field in Answer._meta.concrete_fields
    if not (field.primary_key or field.is_relation)
]
Number = Annotated[int, Meta(ge=0, lt=2**31)]


class Change(msgspec.Struct, kw_only=True):
    action: Literal["save", "submit", "skip"]
    keyphrases: Annotated[list[Label], Meta(max_length=2 * MAX_PHRASES)]
    revision: Number  # the one that it was made from
    tab: Annotated[str, Meta(pattern=r"^\w{1,32}\Z")]
    sequence: Number  # counts the tab's messages
    guidelines: Number  # the version in view
    seconds: Annotated[float, Meta(ge=0)] = 0
    reason: Annotated[str, Meta(max_length=500)] = ""


class StaleError(InputError):
    """The answer has changed since the sender read it."""


def apply(answer: Answer, change: Change) -> str | None:
    """Store the draft, and do what is asked or else return the reason why not."""
    # Through JSON, so that spans are lists as they are in the database.
    labels = msgspec.json.decode(msgspec.json.encode(_cleaned(change.keyphrases, answer)))
    if labels != answer.latest:
        own = change.tab == answer.tab
        if change.sequence < answer.sequence if own else change.revision != answer.revision:
            raise StaleError("This answer was changed in another tab or on another device.")
        answer.revision += 1
        answer.tab, answer.sequence = change.tab, change.sequence
    elif change.tab == answer.tab:
        answer.sequence = max(answer.sequence, change.sequence)
    answer.draft = None if labels == answer.keyphrases else labels
    # The page counts only the time in which someone was at it; it cannot be more than has passed.
    passed = (timezone.now() - answer.started).total_seconds()
    answer.seconds = max(answer.seconds or 0, min(change.seconds, passed))
    before = _tally(answer)
    refusal = obstacle(answer) or _ACTIONS[change.action](answer, change)
    save_fields(answer, _CHANGEABLE_FIELDS)
    gains = {
        name: own - before[name] for name, own in _tally(answer).items() if own != before[name]
    }
    if gains := gains | ({"submissions": 1} if change.action == "submit" else {}):
        for name, gain in gains.items():
            setattr(answer.annotator, name, getattr(answer.annotator, name) + gain)
        save_fields(answer.annotator, [*gains])
    return refusal


def _tally(answer: Answer) -> dict[str, int]:
    """What it adds to its annotator's counts."""
    kind, submitted = answer.task.kind, answer.state == State.SUBMITTED
    return {
        "practised": kind == Task.Kind.PRACTICE and (submitted or answer.state == State.SKIPPED),
        "done": kind != Task.Kind.PRACTICE and submitted,
        "checked": kind == Task.Kind.CHECK and submitted,
    }


def _cleaned(labels: list[Label], answer: Answer) -> list[Label]:
    """One label a key. A span must slice its phrase out of the text."""
    text, offered = answer.task.document.text, answer.annotator.campaign.suggestions_id is not None
    found: dict[str, Label] = {}
    for label in labels:
        if len(label.text) > MAX_PHRASE_LENGTH or "\0" in label.text:
            raise InputError(f"A phrase has at most {MAX_PHRASE_LENGTH} characters, and no NUL.")
        try:
            check_spans(label, text)
        except InputError as error:
            raise InputError(f"Not saved: {error}.") from error
        if any(text[start:end] != label.text for start, end in label.spans):
            raise InputError(f"Not saved: the span of “{label.text}” holds other text.")
        if answer.task.pool is not None and label.text not in answer.task.pool:
            raise InputError(f"Not saved: “{label.text}” is not among the phrases to judge.")
        if key := phrase_key(label.text):
            found.setdefault(key, Label(label.text, label.spans[:1], label.suggested and offered))
    return list(found.values())


def obstacle(answer: Answer) -> str | None:
    if answer.annotator.campaign.state == Campaign.State.CLOSED:
        return "This campaign is closed, so nothing more can be submitted. Your draft is kept."
    if answer.annotator.excluded:
        return "The organisers have ended your part in this campaign. Your draft is kept."
    return None


def _hold(answer: Answer, change: Change) -> str | None:
    if answer.state in {State.LAPSED, State.SKIPPED}:
        slots.release_expired(answer.annotator)
    if slots.hold(answer):
        return None
    return "This document went to others while you were away, and has all its answers. Your draft is kept."


def _submit(answer: Answer, change: Change) -> str | None:
    campaign, task = answer.annotator.campaign, answer.task
    phrases = [str(label["text"]) for label in answer.latest]
    if answer.state == State.SUBMITTED:
        if answer.draft is None:
            return None
        if task.kind == Task.Kind.PRACTICE:
            return "A practice answer cannot be changed once you have seen its solution."
    elif answer.annotator.at_cap:
        return "You have done all the documents that one person may do. Your draft is kept."
    # An empty answer says that the document has no keyphrases, whatever the minimum.
    if phrases and not campaign.min_phrases <= len(phrases) <= campaign.max_phrases:
        return f"Give {campaign.min_phrases} to {campaign.max_phrases} phrases; you have {len(phrases)}."
    if refusal := _hold(answer, change):
        return refusal
    answer.state, answer.expires, answer.skip_reason = State.SUBMITTED, None, ""
    answer.keyphrases, answer.draft = answer.latest, None
    answer.submitted = answer.submitted or timezone.now()
    answer.guidelines_version = min(max(change.guidelines, 1), campaign.guidelines_version)
    answer.flags = [] if task.pool else answer_flags(task.document.text, phrases)
    if task.expected is not None:
        answer.credit = credit(phrases, task.expected, campaign.max_phrases)
    return None


def _skip(answer: Answer, change: Change) -> str | None:
    if answer.state == State.SUBMITTED:
        return "You have submitted this answer, so it cannot be skipped. Change it instead."
    if not (reason := " ".join(change.reason.replace("\0", "").split())):
        return "Say why you skip this document."
    answer.state, answer.expires, answer.skip_reason = State.SKIPPED, None, reason
    answer.save()
    slots.recount(answer.annotator.campaign, Task.objects.filter(pk=answer.task_id))
    return None


_ACTIONS = {"save": _hold, "submit": _submit, "skip": _skip}
