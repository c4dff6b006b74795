"""What a person scores: each answer against the gold that the other answers to its document make."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from extraction.corpus.document import Document
from extraction.evaluation.voting import Ballot, Rule


def held_out(documents: Iterable[Document], rule: Rule) -> Iterator[tuple[Document, list[str]]]:
    """For each answer: a document of its own with the others' gold, and its phrases."""
    for document in documents:
        answers = document.answers()
        ballot, others = Ballot.of_answers(answers), len(answers) - 1
        # With one person fewer, a threshold of everyone would keep nothing.
        own_rule = (
            Rule("votes", min(rule.threshold, max(others, 1))) if rule.kind == "votes" else rule
        )
        for person, phrases in answers.items() if others > 0 else ():
            options = [
                o._replace(votes=o.votes - 1, weighted=o.votes - 1)
                if person in ballot.voters[o.key]
                else o
                for o in ballot.options
            ]
            kept = own_rule.keep(Ballot([o for o in options if o.votes], others, others))
            gold = {option.text: option.votes for option in kept}
            id_ = f"{document.id}\0{person}"
            yield (
                replace(document, id=id_, keyphrases=[*gold], votes=gold, variants={}),
                phrases,
            )
