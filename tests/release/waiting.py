"""What comes of the jobs that were waiting at the upgrade."""


def outcomes(api, jobs):
    """Wait for the jobs, and read what they made. Ids are left out: they depend on which ends first."""
    results = {kind: api.result(api.get(f"jobs/{job}/")) for kind, job in jobs.items()}
    model = results["training"]["model"]
    trained = api.get(f"models/{model}/")
    text = "A solar panel feeds the power grid, and battery storage keeps some power for the night."
    extracted = api.post("extract/", text=text, method="kea", model=model)
    scores = api.get(f"comparisons/{results['run']['comparison']}/scores/")
    sweep = api.get(f"sweeps/{results['sweep']['sweep']}/outcome/")
    return {
        "import": {
            "counts": results["import"]["counts"],
            "corpus": api.read(f"corpora/{results['import']['corpus']}/export/"),
        },
        "rankings": [api.results(f"runs/{run}/rankings/") for run in results["run"]["runs"]],
        "f1 by run": [run["metrics"]["f1@10"] for run in scores["runs"][:2]],
        "sweep's percent by setting": [score for _, score in sweep["grid"]["rows"]],
        "sweep's choice": sweep["chosen"]["parameters"]["longest"],
        "model": {name: trained[name] for name in ("name", "version", "method", "documents")},
        "model's phrases": [phrase["text"] for phrase in extracted["keyphrases"]],
    }
