from django.shortcuts import get_object_or_404

from annotation.accounts.models import User
from annotation.corpora.access import corpora_for
from annotation.gold.models import GoldSet


def get_gold_set(user: User, gold_id: int) -> GoldSet:
    return get_object_or_404(
        GoldSet.objects.select_related("corpus"), pk=gold_id, corpus__in=corpora_for(user)
    )
