"""From answers to gold. One person gives one vote to a phrase key."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from extraction.corpus.document import Document, merge_votes
from extraction.errors import ParameterError
from extraction.evaluation.quality import standings_of
from extraction.text.keys import phrase_key


class Option(NamedTuple):
    """A phrase that could become gold."""

    key: str
    text: str  # its commonest spelling
    votes: int
    weighted: float
    variants: Sequence[str] = ()  # other phrases whose votes it took


@dataclass
class Ballot:
    """One document's phrases, the best supported first."""

    options: list[Option]
    people: int | None = None  # not known where only counts were kept
    weight: float = 0
    # By key: who chose the phrase, and at which place in their answer.
    voters: Mapping[str, Mapping[Any, int]] = field(default_factory=dict)

    @classmethod
    def of_answers(
        cls,
        answers: Mapping[Any, Sequence[str]],
        weights: Mapping[Any, float] | None = None,
        merged: Mapping[str, str] | None = None,
    ) -> Self:
        """`answers` and `weights` are by person. `merged` gives a variant's key the phrase it votes for."""
        merged = merged or {}
        spellings: dict[str, list[str]] = defaultdict(list)
        voters: dict[str, dict[Any, int]] = defaultdict(dict)
        for person, phrases in answers.items():
            for rank, phrase in enumerate(phrases):
                if key := phrase_key(phrase):
                    spellings[key].append(phrase)
                    target = phrase_key(merged[key]) if key in merged else key
                    voters[target].setdefault(person, rank)
        weight = weights or dict.fromkeys(answers, 1.0)
        texts = {key: _commonest(own) for key, own in spellings.items()}
        variants: dict[str, list[str]] = defaultdict(list)
        for key, phrase in merged.items():
            variants[phrase_key(phrase)] += [texts[key]] if key in texts else []
            texts.setdefault(phrase_key(phrase), phrase)
        options = []
        # Where votes tie, the phrase that people put higher comes first.
        for key in sorted(voters, key=lambda k: (-len(voters[k]), sum(voters[k].values()), k)):
            own = voters[key]
            options.append(
                Option(
                    key, texts[key], len(own), sum(weight[p] for p in own), variants.get(key, ())
                )
            )
        return cls(options, len(answers), sum(weight[person] for person in answers), voters)

    @classmethod
    def of_counts(cls, votes: Mapping[str, int]) -> Self:
        counts = merge_votes(votes.items())
        return cls([Option(phrase_key(text), text, n, n) for text, n in counts.items() if n > 0])


def _commonest(spellings: list[str]) -> str:
    best = spellings[0] if len(spellings) == 1 else Counter(spellings).most_common(1)[0][0]
    return " ".join(best.split())


RULES = {
    "union": "every phrase that anyone gave",
    "votes": "at least {:g} vote(s)",
    "share": "at least {:g}% of the annotators",
    "levels": "the top {:g} vote level(s)",
    "weighted": "at least {:g}% of the votes, weighted by reliability",
}
# These need to know who answered, and not only how many chose each phrase.
NEED_ANSWERS = ("share", "weighted")


@dataclass(frozen=True)
class Rule:
    kind: str
    threshold: float = 1

    def __post_init__(self) -> None:
        if self.kind not in RULES:
            raise ParameterError(f'Unknown rule "{self.kind}". Choose from: {", ".join(RULES)}.')
        if self.kind in NEED_ANSWERS:
            if not 1 <= self.threshold <= 100:
                raise ParameterError("The threshold is a percentage, from 1 to 100.")
        elif not (self.threshold >= 1 and float(self.threshold).is_integer()):
            raise ParameterError("The threshold is a whole number, 1 or more.")

    def __str__(self) -> str:
        return RULES[self.kind].format(self.threshold).replace("(s)", "s" * (self.threshold != 1))

    def keep(self, ballot: Ballot) -> list[Option]:
        if self.kind == "weighted":
            least = self._share_of(ballot.weight, ballot)
            return [o for o in ballot.options if o.weighted >= least and o.weighted > 0]
        least = self._least_votes(ballot)
        return [option for option in ballot.options if option.votes >= least]

    def _least_votes(self, ballot: Ballot) -> float:
        if self.kind == "levels":
            levels = sorted({option.votes for option in ballot.options})
            return min(levels[-int(self.threshold) :], default=1)
        if self.kind == "share":
            return self._share_of(ballot.people or 0, ballot)
        return self.threshold if self.kind == "votes" else 1

    def _share_of(self, total: float, ballot: Ballot) -> float:
        if ballot.people is None:
            raise ParameterError(
                f'The rule "{self.kind}" needs each annotator\'s answers, and there are only vote counts.'
            )
        return self.threshold / 100 * total - 1e-9


def aggregate(documents: Sequence[Document], rule: Rule) -> list[Document]:
    """The documents with the gold that the rule makes of their answers, or else of their vote counts."""
    standings = standings_of(documents) if rule.kind == "weighted" else {}
    weights = {person: standing.weight for person, standing in standings.items()}

    def with_gold(document: Document) -> Document:
        answers = document.answers()
        if not answers and not document.votes:
            return replace(document, keyphrases=None, variants={})
        ballot = (
            Ballot.of_answers(answers, weights) if answers else Ballot.of_counts(document.votes)
        )
        kept, votes = rule.keep(ballot), {option.text: option.votes for option in ballot.options}
        return replace(
            document, keyphrases=[option.text for option in kept], votes=votes, variants={}
        )

    return list(map(with_gold, documents))
