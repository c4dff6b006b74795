from itertools import batched
from random import Random

from django.db import transaction

from annotation.accounts.models import User
from annotation.bulk import BATCH
from annotation.corpora.models import MAX_NAME_LENGTH, Corpus, Document
from annotation.turns import in_turn
from extraction.errors import InputError

NAMES = "corpus names"  # deleting frees one, and restoring takes one


@in_turn(NAMES)
def create(name: str, owner: User | None) -> Corpus:
    ensure_unused(name := clean_name(name))
    corpus = Corpus.objects.create(name=name)
    corpus.members.set([owner] if owner else [])
    return corpus


@in_turn(NAMES)
def corpus_named(name: str, owner: User | None) -> Corpus:
    return Corpus.objects.filter(name__iexact=name).first() or create(name, owner)


def lock(corpus: Corpus) -> None:
    """Until the end of the transaction, nobody else adds to it or deletes it."""
    if not (own := Corpus.objects.select_for_update(no_key=True).filter(pk=corpus.pk).first()):
        raise InputError("The corpus was deleted.")
    corpus.sizes = own.sizes


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A corpus needs a name of 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def ensure_unused(name: str) -> None:
    if Corpus.objects.filter(name__iexact=name).exists():
        raise InputError(
            f"There is a corpus named “{name}”. Choose another name, or add to it from its page."
        )


def add_member(corpus: Corpus, username: str) -> None:
    if not (
        user := User.objects.filter(username__iexact=username.strip().replace("\0", "")).first()
    ):
        raise InputError(
            f"There is no account named “{username}”. An administrator can make one under Accounts."
        )
    corpus.members.add(user)


def remove_member(corpus: Corpus, user_id: int) -> None:
    corpus.members.remove(user_id)


@transaction.atomic
def make_splits(corpus: Corpus, seed: int) -> None:
    """60% train, 20% validation and 20% test. The same ids and seed give the same splits anywhere."""
    lock(corpus)
    if any(corpus.sizes):
        raise InputError("This corpus has splits already.")
    keys = [key for _, key in sorted(corpus.documents.values_list("name", "pk"))]
    if len(keys) < 5:
        raise InputError("Splits need at least 5 documents.")
    Random(seed).shuffle(keys)
    fifth = round(len(keys) / 5)
    splits = {
        "test": keys[:fifth],
        "validation": keys[fifth : 2 * fifth],
        "train": keys[2 * fifth :],
    }
    for split, own in splits.items():
        for batch in batched(sorted(own), BATCH):
            Document.objects.filter(pk__in=batch).update(split=split)
    corpus.sizes = {"train": len(keys) - 2 * fifth, "validation": fifth, "test": fifth}
    corpus.save(update_fields=["sizes"])
