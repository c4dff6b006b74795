"""How related two phrases are, drawn as in the thesis's Figure 3.1."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from annotation.controls import Controls
from annotation.experiments.forms.runs import PairForm
from annotation.http import Request
from extraction.knowledge.encoder import default_encoder, is_at_hand
from extraction.knowledge.measures import MEASURES
from extraction.knowledge.wikipedia.index import index_path
from extraction.methods.phraserank import PhraseRank

_ROW, _LEFT, _RIGHT = 64, 230, 530


def relatedness(request: Request) -> HttpResponse:
    form, controls = PairForm(request.GET or None), Controls(request.GET)
    at_hand = {
        "wordnet": True,
        "wikipedia": index_path().exists(),
        "encoder": is_at_hand(default_encoder()),
    }
    usable = {name: own.title for name, own in MEASURES.items() if at_hand[own.resource]}
    chosen = controls.pick("measure", "Measure", usable, PhraseRank().pinned().relatedness)
    context: dict[str, Any] = {
        "form": form,
        "controls": controls,
        "lacks_index": not at_hand["wikipedia"],
    }
    if form.is_valid():
        phrases = form.cleaned_data["a"], form.cleaned_data["b"]
        pairs = {name: PhraseRank(relatedness=name).relate(*phrases) for name in usable}  # type: ignore[arg-type]
        context |= {
            "pair": pairs[chosen],
            "picture": _picture(pairs[chosen]),
            "measures": [
                (name, MEASURES[name], pair["relatedness"]) for name, pair in pairs.items()
            ],
        }
    return render(request, "experiments/relatedness.html", context)


def _picture(pair: dict[str, Any]) -> dict[str, Any]:
    rows, matched = max(map(len, pair["terms"])), {(i, j) for i, j, _ in pair["matches"]}
    left, right = (
        [term | {"y": _ROW * (n + 0.5 + (rows - len(terms)) / 2)} for n, term in enumerate(terms)]
        for terms in pair["terms"]
    )
    edges = [
        {
            "weight": weight,
            "matched": (i, j) in matched,
            "ends": (left[i]["y"], right[j]["y"]),
            # Near its own end, where no other matched edge passes.
            "label": (0.8 * _LEFT + 0.2 * _RIGHT, 0.8 * left[i]["y"] + 0.2 * right[j]["y"] - 6),
        }
        for i, own in enumerate(pair["weights"])
        for j, weight in enumerate(own)
        if weight > 0
    ]
    weights = [
        [
            term["term"],
            *(f"{'✓ ' * ((i, j) in matched)}{weight:.2f}" for j, weight in enumerate(own)),
        ]
        for i, (term, own) in enumerate(zip(left, pair["weights"], strict=True))
    ]
    table = {"header": ["Term", *(term["term"] for term in right)], "rows": weights}
    return {
        "height": _ROW * rows,
        "x": (_LEFT, _RIGHT),
        "left": left,
        "right": right,
        "edges": edges,
    } | table
