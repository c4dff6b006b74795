"""Promise 2: the release's backup brings everything back."""

from tests.release.client import Client
from tests.release.comparing import changes, large_changes
from tests.release.stored import PASSWORD, answers, keys


def test_a_restored_backup_holds_all_data_indexes_and_logins(restored):
    with restored.serving(jobs=0) as url:
        api = Client(url, keys()["tokens"]["administrator"])
        assert [*changes(answers()["stored"], api.read_each(answers()["stored"]))] == []
        for path, recorded in answers()["recomputed"].items():
            assert [*large_changes(recorded, api.read(path), path)] == []
        for name, token in keys()["annotators"].items():
            current = Client(url, token).read("labelling/")
            assert [*changes(answers()["own answers"][name], current)] == []

        api.post(f"deleted-corpora/{keys()['deleted_corpus']}/restore/")
        api.post(f"deleted-campaigns/{keys()['deleted_campaign']}/restore/")
        assert [*changes(answers()["restored"], api.read_each(answers()["restored"]))] == []

        # Each of these needs a file from the backup: the BNC list, the encoder, the secret key.
        for method, parameters in {"tfidf": {"background": "bnc"}, "semantic": {}}.items():
            extracted = api.post(
                "extract/", text="A farm loan.", method=method, parameters=parameters
            )
            assert extracted["keyphrases"]
        browser = Client(url, cookies={"kpweb_session": keys()["session"]})
        assert "Nightly script" in browser.page("/tokens/").text

        landing = Client(url).submit("/login/", username="researcher", password=PASSWORD)
        assert "Field notes" in landing.text
