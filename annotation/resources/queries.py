from typing import Any

from annotation.jobs.models import Job
from extraction.errors import ResourceError
from extraction.knowledge.encoder import default_encoder, is_at_hand
from extraction.knowledge.frequencies import bnc_path, frequencies
from extraction.knowledge.wikipedia.index import index_path, wikipedia
from extraction.knowledge.wordnet import wordnet


def active_build() -> Job | None:
    return Job.objects.filter(handler__endswith=".BuildHandler", state=Job.State.ACTIVE).first()


def installed() -> dict[str, Any]:
    facts: dict[str, Any] = {"wordnet": wordnet().version, "packaged": frequencies().version}
    facts["encoder"] = {"name": default_encoder(), "at_hand": is_at_hand(default_encoder())}
    try:
        if bnc_path().exists():
            facts["bnc"] = frequencies("bnc").version
        if index_path().exists():
            facts["wikipedia"] = wikipedia().info | {"bytes": index_path().stat().st_size}
    except ResourceError as error:
        facts["problem"] = str(error)
    return facts
