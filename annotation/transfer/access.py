from django.db.models import Q, QuerySet

from annotation.accounts.models import User
from annotation.corpora.access import corpora_for
from annotation.transfer.models import Upload


def uploads_for(user: User) -> QuerySet[Upload]:
    return Upload.objects.filter(Q(is_new=True) | Q(corpus__in=corpora_for(user)), owner=user)
