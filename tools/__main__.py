import click

from tools import frequencies, languages, lexicon, models, wordnet

# In order: keys need the singulars, and the models need the lexicon.
STEPS = {
    "singulars": lexicon.build_singulars,
    "lexicon": lexicon.build_lexicon,
    "models": models.build,
    "wordnet": wordnet.build,
    "wordnet-details": wordnet.build_details,
    "frequencies": frequencies.build,
    "languages": languages.build,
}


@click.command()
@click.argument("steps", nargs=-1, type=click.Choice(list(STEPS)))
def rebuild(steps: tuple[str, ...]) -> None:
    """Rebuild the packaged data, or some of it. docs/development.md says what it needs."""
    for name, build in STEPS.items():
        if name in steps or not steps:
            click.echo(f"Building {name}", err=True)
            build()


rebuild()
