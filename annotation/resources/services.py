from collections.abc import Sequence

from django.urls import reverse

from annotation.accounts.models import User
from annotation.jobs import services as jobs
from annotation.jobs.handlers import Handler
from annotation.jobs.models import Chunk, Job
from annotation.resources.queries import active_build
from annotation.turns import in_turn
from extraction.errors import InputError
from extraction.knowledge.encoder import encoder
from extraction.knowledge.wikipedia.dump import check_exists


@in_turn("builds")
def start_build(dumps: Sequence[str], owner: User) -> Job:
    if active_build():
        raise InputError("A build is running. Wait for it, or cancel it.")
    for dump in dumps:
        check_exists(dump)
    return jobs.start(BuildHandler, "Build the Wikipedia index", owner, {"dumps": dumps})


class BuildHandler(Handler):
    needs_the_server = True

    def work(self, chunk: Chunk) -> None:
        from extraction.knowledge.wikipedia.build import build_index, summary  # loads DuckDB

        info = build_index(
            self.parameters["dumps"], lambda stage, share: self.report(chunk, stage, share)
        )
        self.set_result(url=reverse("resources"), summary=summary(info))


def start_fetch(owner: User) -> Job:
    return jobs.start(FetchHandler, "Fetch the sentence encoder", owner, {})


class FetchHandler(Handler):
    needs_the_server = True

    def work(self, chunk: Chunk) -> None:
        self.report(chunk, "Fetching it from Hugging Face")
        self.set_result(url=reverse("resources"), summary=f"Fetched {encoder().version}.")
