from collections.abc import Sequence

from django.db import transaction

from annotation.corpora.models import Corpus
from annotation.corpora.services import lock
from annotation.explore.models import Merge, Topic
from annotation.explore.queries import facts_of, spellings
from extraction.errors import InputError
from extraction.exploration.search import Query


def merge(corpus: Corpus, kind: str, groups: Sequence[Sequence[str]]) -> list[Merge]:
    """In each group, the others join the first. None may be merged already, so there is no cycle."""
    facts_of(corpus)  # reads every document, so it is done before others have to wait
    return _merge(corpus, kind, groups)


@transaction.atomic
def _merge(corpus: Corpus, kind: str, groups: Sequence[Sequence[str]]) -> list[Merge]:
    lock(corpus)
    current, made = set(spellings(corpus, kind)), []
    for into, *others in groups:
        for name in (into, *others):
            if name not in current:
                raise InputError(f"No {kind} is spelt “{name}”, or it is merged already.")
        for name in dict.fromkeys(own for own in others if own != into):
            made.append(corpus.merges.create(kind=kind, spelling=name, into=into))
            current.remove(name)
    if not made:
        raise InputError("Choose two or more spellings to merge.")
    return made


def save_topic(corpus: Corpus, name: str, terms: str) -> Topic:
    Query(terms)
    return corpus.topics.update_or_create(name=name, defaults={"terms": terms})[0]
