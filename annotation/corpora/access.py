from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotation.accounts.models import User
from annotation.corpora.models import Corpus, Document


def corpora_for(user: User) -> QuerySet[Corpus]:
    return of_member(Corpus.objects.all(), user)


def of_member(corpora: QuerySet[Corpus], user: User) -> QuerySet[Corpus]:
    return corpora if user.is_superuser else corpora.filter(members=user)


def get_corpus(user: User, corpus_id: int) -> Corpus:
    return get_object_or_404(corpora_for(user), pk=corpus_id)


def get_document(user: User, document_id: int) -> Document:
    return get_object_or_404(
        Document.objects.select_related("corpus"), pk=document_id, corpus__in=corpora_for(user)
    )
