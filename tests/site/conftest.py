import pytest
from django.test import Client

from annotation import caching
from annotation.accounts.models import User
from annotation.experiments.services import start_runs
from annotation.transfer.importing import import_documents
from extraction.methods.registry import configure
from tests.site.helpers import work
from tests.texts import SAMPLE


@pytest.fixture(autouse=True)
def _site(transactional_db, home):
    caching.clear()


def logged_in(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client


@pytest.fixture
def owner():
    return logged_in(User.objects.create_user("owner"))


@pytest.fixture
def outsider():
    return logged_in(User.objects.create_user("outsider"))


@pytest.fixture
def administrator():
    return logged_in(User.objects.create_superuser("administrator"))


@pytest.fixture
def corpus(owner):
    return import_documents([SAMPLE], "Sample", owner.user).corpus


@pytest.fixture
def comparison(corpus, owner):
    start_runs(corpus, "", [configure("phraserank"), configure("chains")], owner.user)
    work()
    return corpus.comparisons.get()
