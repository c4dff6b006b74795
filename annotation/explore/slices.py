"""A slice of a collection is a few conditions, by name, as they stand in a URL."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from annotation.corpora.models import Corpus
from annotation.experiments.models import Run
from annotation.explore.queries import Texts, facts_of
from extraction.errors import ParameterError
from extraction.tables import Array
from extraction.text.keys import phrase_key

FILTERS = {
    "search": "Text has",
    "topic": "Topic",
    "since": "From",
    "until": "To",
    "author": "Writer",
    "recipient": "Recipient",
    "person": "Person",
    "partner": "With",
    "place": "Place",
    "destination": "Destination",
    "field": "Other fact",
    "value": "Is",
}
# The conditions on the text, and not on who wrote it when.
WORDING = ("search", "topic", "phrase")
# Links add these. "others" stands for all that the filters leave out; the rest narrow that further.
NARROWING = {
    "others": "Outside the filters",
    "period": "Period",
    "phrase": "Keyphrase",
    "also": "And keyphrase",
    "has": "Has",
    "has2": "And has",
    "after": "After",
    "through": "Through",
}
_FACETS = {
    "author": "authors",
    "recipient": "recipients",
    "place": "place",
    "destination": "destination",
}
Conditions = Mapping[str, str]


def conditions_in(query: Mapping[str, object], prefix: str = "") -> dict[str, str]:
    given = (
        (name, str(query.get(prefix + name, "")).replace("\0", "").strip())
        for name in FILTERS | NARROWING
    )
    return {name: value for name, value in given if value}


class Slice(NamedTuple):
    conditions: Conditions
    chosen: Array

    @property
    def size(self) -> int:
        return int(self.chosen.sum())


class Explorer:
    def __init__(self, corpus: Corpus, run: Run) -> None:
        self.corpus, self.run, self.texts, self.facts = (
            corpus,
            run,
            Texts(corpus),
            facts_of(corpus),
        )
        self.phrases, self.covered = self.texts.phrases(run)

    def slice(self, conditions: Conditions, **more: str) -> Slice:
        own, facts = (
            {name: value for name, value in {**conditions, **more}.items() if value},
            self.facts,
        )
        chosen = self._filtered(own) != ("others" in own)
        if "period" in own:
            chosen &= facts.in_period(own["period"])
        if "after" in own or "through" in own:
            chosen &= facts.between("", own.get("through", "")) & ~(
                facts.between("", own["after"]) if "after" in own else np.False_
            )
        for phrase in filter(None, map(own.get, ("phrase", "also"))):
            chosen &= self.phrases.has(
                phrase if phrase in self.phrases.numbers else phrase_key(phrase)
            )
        for name, _, value in (own[n].partition("=") for n in ("has", "has2") if n in own):
            chosen &= self._involves(value) if name == "person" else self._fact(name, value)
        return Slice(own, chosen)

    def terms(self, conditions: Conditions) -> list[str]:
        """Of the search, and of the topic."""
        terms = [conditions["search"]] if "search" in conditions else []
        if "topic" in conditions:
            if not (topic := self.corpus.topics.filter(name=conditions["topic"]).first()):
                raise ParameterError(f"There is no topic named “{conditions['topic']}”.")
            terms.append(topic.terms)
        return terms

    def _filtered(self, own: Conditions) -> Array:
        chosen, facets = np.ones(self.facts.size, bool), self.facts.facets
        for terms in self.terms(own):
            chosen &= self.texts.matching(terms)
        if "since" in own or "until" in own:
            chosen &= self.facts.between(own.get("since", ""), own.get("until", ""))
        for name in _FACETS.keys() & own.keys():
            chosen &= facets[_FACETS[name]].has(own[name])
        people = [own[name] for name in ("person", "partner") if name in own]
        if len(people) == 2 and facets["recipients"].names:
            (a, b), wrote, got = people, facets["authors"].has, facets["recipients"].has
            chosen &= (wrote(a) & got(b)) | (wrote(b) & got(a))
        for person in people:
            chosen &= self._involves(person)
        if "field" in own and "value" in own:
            chosen &= self._fact(own["field"], own["value"])
        return chosen

    def _involves(self, person: str) -> Array:
        involved: Array = self._fact("authors", person) | self._fact("recipients", person)
        return involved

    def _fact(self, name: str, value: str) -> Array:
        if name not in self.facts.facets:
            raise ParameterError(f"The documents share no fact named “{name}”.")
        return self.facts.facets[name].has(value)
