from django.test import Client

from annotation.accounts.models import User
from annotation.accounts.services import setup_path
from annotation.jobs.models import Job

PASSWORD = "plum-ladder-42"


def new_account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def test_the_setup_link_works_once(client):
    link = setup_path()
    assert client.post("/setup/guess/", new_account("guesser")).status_code == 404
    assert client.post(link, new_account("first")).url == "/corpora/"
    assert client.post(link, new_account("second")).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("first", True)]


def test_failed_logins_lock_one_name_and_not_its_neighbours(client):
    for name in ("locked", "neighbour"):
        User.objects.create_user(name, password=PASSWORD)
    for _ in range(8):
        client.post("/login/", {"username": "locked", "password": "wrong"})
    assert client.post("/login/", {"username": "locked", "password": PASSWORD}).status_code == 429
    assert (
        client.post("/login/", {"username": "neighbour", "password": PASSWORD}).status_code == 302
    )


def test_a_corpus_and_all_made_from_it_are_for_members_and_administrators(
    client, owner, outsider, administrator, comparison
):
    corpus, run = comparison.corpus, comparison.runs.first()
    document = corpus.documents.first()
    compared = f"/comparisons/{comparison.pk}/documents/{document.pk}/"
    urls = [
        f"/corpora/{corpus.pk}/{part}" for part in ("", "upload/", "delete/", "runs/", "runs/new/")
    ]
    urls += [document.get_absolute_url(), comparison.get_absolute_url(), f"/runs/{run.pk}.jsonl"]
    urls += [
        compared,
        *(comparison.get_absolute_url() + tab for tab in ("charts/", "misses/", "scores.csv")),
        Job.objects.get().get_absolute_url(),
    ]
    for url in urls:
        statuses = [who.get(url).status_code for who in (client, outsider, owner, administrator)]
        assert statuses == [302, 404, 200, 200], url
        assert outsider.post(url).status_code == 404, url
    assert "Sample</a>" not in outsider.get("/corpora/").text


def test_resources_are_for_administrators(owner, administrator):
    assert [who.get("/resources/").status_code for who in (owner, administrator)] == [403, 200]


def test_an_administrator_makes_an_account_whose_link_works_once(administrator, owner):
    assert owner.post("/accounts/", {"username": "new"}).status_code == 403
    link = administrator.post("/accounts/", {"username": "new"}).context["link"]
    newcomer, password = Client(), "plum-ladder-42"
    newcomer.post(newcomer.get(link).url, {"new_password1": password, "new_password2": password})
    assert newcomer.get("/corpora/").status_code == 200
    assert "used up" in Client().get(link, follow=True).text
    administrator.post(
        "/accounts/", {"user": User.objects.get(username="new").pk, "role": "no access"}
    )
    assert newcomer.get("/corpora/").status_code == 302
