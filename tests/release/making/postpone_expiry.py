"""For the release's `manage shell`: moves every time from which something expires to the year 2100."""

from datetime import UTC, datetime

from django.contrib.sessions.models import Session

from annotation.campaigns.models import Answer, Campaign, Invite
from annotation.corpora.models import Corpus
from annotation.transfer.models import Upload

LATER = datetime(2100, 1, 1, tzinfo=UTC)

Session.objects.update(expire_date=LATER)
Invite.objects.update(expires=LATER)
Answer.objects.exclude(expires=None).update(expires=LATER)
Corpus.with_deleted.exclude(deleted=None).update(deleted=LATER)
Campaign.with_deleted.exclude(deleted=None).update(deleted=LATER)
# The upload of the waiting import grows old, since it must be kept however long its job waits.
Upload.objects.filter(job=None).update(created=LATER)
