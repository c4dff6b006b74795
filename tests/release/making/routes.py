"""Every address at which the release shows something of the stored data."""

from tests.release.commands import CORPUS_FORMATS

LISTS = """
    corpora documents gold-sets campaigns invites runs comparisons sweeps models topics merges jobs
    deleted-corpora deleted-campaigns
""".split()
REPORT_FORMATS = ("table", "latex", "csv", "xlsx", "markdown", "json")
REPORT_VIEWS = (
    "protocol=exact&cutoff=5&test=wilcoxon",
    "protocol=approximate&gold=present&test=randomisation",
    "protocol=word&split=test",
)
# These follow from the in-links and the out-links of the Wikipedia index.
RELATEDNESS = (
    "methods/relatedness/?a=levee&b=rain&measure=links",
    "methods/relatedness/?a=debt&b=money&measure=links",
    "methods/relatedness/?a=flood&b=erosion&measure=link-vector",
)
REST_BY_LIST = {
    "corpora": "corpora/{}/ corpora/{}/export/ corpora/{}/export/?names=true",
    "documents": "documents/{}/",
    "gold-sets": "gold-sets/{}/ gold-sets/{}/entries/",
    "campaigns": """
        campaigns/{}/ campaigns/{}/agreement/ campaigns/{}/annotators/?names=true campaigns/{}/answers/
    """,
    "runs": "runs/{}/ runs/{}/rankings/",
    "comparisons": """
        comparisons/{}/ comparisons/{}/scores/ comparisons/{}/documents/ comparisons/{}/misses/
        comparisons/{}/figures/
    """,
    "sweeps": "sweeps/{}/ sweeps/{}/outcome/",
    "models": "models/{}/ models/{}/file/",
    "jobs": "jobs/{}/",
}
PAGES_BY_LIST = {
    "corpora": """
        /corpora/{}/ /corpora/{}/members/ /corpora/{}/gold/ /corpora/{}/campaigns/ /corpora/{}/runs/
        /corpora/{}/models/ /corpora/{}/explore/
    """,
    "gold-sets": "/gold/{}/",
    "campaigns": """
        /campaigns/{}/ /campaigns/{}/annotators/ /campaigns/{}/documents/ /campaigns/{}/gold/
    """,
    "comparisons": "/comparisons/{}/ /comparisons/{}/charts/ /comparisons/{}/misses/",
    "sweeps": "/sweeps/{}/",
    "models": "/models/{}/",
    "jobs": "/jobs/{}/",
}


def stored_routes(api, keys):
    """Stored data, and scores that follow from it by the manual's formulas."""
    yield from (f"{name}/" for name in LISTS)
    yield from _for_each_item(api, REST_BY_LIST)
    export = f"corpora/{keys['corpus']}/export/"
    for content in ("gold", "answers", f"gold:{keys['frozen_gold']}", f"run:{keys['run']}"):
        yield from (f"{export}?content={content}&format={name}" for name in CORPUS_FORMATS)
    yield f"{export}?content=answers:{keys['campaign']}&split=train"
    for run in api.results("runs/"):
        yield f"corpora/{run['corpus']}/export/?content=run:{run['id']}"
    report = f"comparisons/{keys['shared_comparison']}"
    yield from (f"{report}/export/?format={name}" for name in REPORT_FORMATS)
    yield from (f"{report}/scores/?{view}" for view in REPORT_VIEWS)
    yield f"gold-sets/{keys['frozen_gold']}/difference/?against={keys['gold']}"
    yield "documents/?search=flood&limit=2&offset=1"


def recomputed_routes(api, keys):
    """What is computed on request, by tagging, phrase keys or a method."""
    document = api.results(f"documents/?corpus={keys['corpus']}&name=loans")[0]["id"]
    for method in ("phraserank", "chains", "textrank"):
        run = api.results(f"runs/?method={method}")[0]["id"]
        yield f"runs/{run}/graph/?document={document}"
        yield f"runs/{run}/graph/?document={document}&format=graphml"
    topic = api.results("topics/")[0]["name"]
    for query in (
        "view=overview",
        f"view=time&topic={topic}&step=decade",
        "view=person&author=Harbour Warden",
        "view=network",
    ):
        yield f"explore/view/?run={keys['run']}&{query}"
    yield f"explore/passages/?run={keys['run']}&topic={topic}"
    yield f"merges/proposals/?corpus={keys['corpus']}&kind=place"


def restored_routes(api, keys):
    corpus, campaign = keys["deleted_corpus"], keys["deleted_campaign"]
    (run,) = api.results(f"runs/?corpus={corpus}")
    return [
        f"corpora/{corpus}/",
        f"corpora/{corpus}/export/",
        f"runs/{run['id']}/rankings/",
        f"campaigns/{campaign}/",
        f"campaigns/{campaign}/answers/",
    ]


def pages(api, keys):
    yield from ("/corpora/", "/jobs/", "/deleted/", keys["upload_page"])
    yield from _for_each_item(api, PAGES_BY_LIST)
    document = api.results(f"documents/?corpus={keys['corpus']}&name=wells")[0]["id"]
    yield f"/documents/{document}/"
    for comparison in api.results(f"comparisons/?corpus={keys['corpus']}"):
        yield f"/comparisons/{comparison['id']}/documents/{document}/"
        if comparison["preset"]:
            yield f"/comparisons/{comparison['id']}/paper/"
    for annotator in api.results(f"campaigns/{keys['campaign']}/annotators/"):
        yield f"/campaigns/{keys['campaign']}/annotators/{annotator['id']}/"


def _for_each_item(api, patterns_by_list):
    for name, patterns in patterns_by_list.items():
        for item in api.results(f"{name}/"):
            yield from (pattern.format(item["id"]) for pattern in patterns.split())
