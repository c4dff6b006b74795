"""All that an annotator's page is told. Other people's labels and a check's gold never pass through here."""

from typing import Any

import msgspec
from django.urls import reverse

from annotation.caching import cached
from annotation.campaigns.markup import rendered
from annotation.campaigns.models import Answer, Campaign, Task
from annotation.campaigns.services.answers import obstacle
from annotation.corpora.models import Document
from annotation.experiments.models import Run
from annotation.experiments.queries import keyphrases_of, located
from extraction.methods.base import Keyphrase
from extraction.text.keys import phrase_key
from extraction.text.locate import pattern, pieces

SUGGESTED = 10


def assignment(answer: Answer) -> dict[str, Any]:
    annotator, campaign, document = (
        answer.annotator,
        answer.annotator.campaign,
        answer.task.document,
    )
    suggested = _suggested(campaign.suggestions, document) if campaign.suggestions else []
    if answer.task.kind == Task.Kind.PRACTICE:
        practised = annotator.practised + (
            answer.state in {Answer.State.CLAIMED, Answer.State.LAPSED}
        )
        progress = f"Practice {practised} of {campaign.practice_count}"
    else:
        progress = (
            f"{annotator.done:,} of {campaign.cap:,} done"
            if campaign.cap
            else f"{annotator.done:,} done"
        )
    return {
        "url": reverse("answer", args=[campaign.pk, answer.pk]),
        "text": document.text,
        "pieces": _pieces(document),
        "suggestions": [phrase.spans[0] for phrase in suggested if phrase.spans],
        "pool": answer.task.pool,
        "progress": progress,
        "problem": obstacle(answer),
        "limits": [campaign.min_phrases, campaign.max_phrases],
        **state(answer),
    }


def state(answer: Answer) -> dict[str, Any]:
    """The page cannot work out keys, so it is told the pattern of each phrase that was typed."""
    typed = [str(label["text"]) for label in answer.latest if not label.get("spans")]
    return {
        "keyphrases": answer.latest,
        "patterns": {text: pattern(text) for text in answer.task.pool or typed},
        "revision": answer.revision,
        "tab": answer.tab,
        "seconds": answer.seconds or 0,
        "submitted": answer.state == Answer.State.SUBMITTED,
    }


def guidelines(campaign: Campaign) -> dict[str, Any]:
    current = campaign.guidelines.get(version=campaign.guidelines_version)
    return {"version": current.version, "html": rendered(current.text)}


def solution(answer: Answer) -> dict[str, Any] | None:
    """Of a practice document, once it is submitted."""
    if answer.task.kind != Task.Kind.PRACTICE or answer.credit is None:
        return None
    own = {phrase_key(label["text"]) for label in answer.keyphrases}
    expected = [
        {"text": text, "found": phrase_key(text) in own} for text in answer.task.expected or ()
    ]
    return {"credit": answer.credit, "expected": expected}


def _suggested(run: Run, document: Document) -> list[Keyphrase]:
    keyphrases = keyphrases_of(run, document, SUGGESTED) or []
    return located(keyphrases, document.text) if run.is_foreign else keyphrases


def _pieces(document: Document) -> msgspec.Raw:
    """Several people get the same documents at about the same time."""
    encoded = cached(
        lambda: msgspec.json.encode(pieces(document.text)), "pieces", document, document.digest
    )
    return msgspec.Raw(encoded)
