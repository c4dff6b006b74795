"""From answers to gold: the rule, its preview, and adjudication."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.campaigns import queries
from annotation.campaigns.access import get_campaign
from annotation.campaigns.ballots import TaskSheet, chosen_rule, sheets
from annotation.campaigns.models import Answer, Campaign, Task
from annotation.campaigns.results import Figures, Results, figures
from annotation.campaigns.services import gold
from annotation.corpora.highlights import Mark, pieces
from annotation.corpora.queries import neighbours
from annotation.gold.forms import RuleForm
from annotation.gold.sheets import preview
from annotation.http import Request, errors_as_messages, errors_on, page_of
from extraction.evaluation.voting import Ballot, Rule
from extraction.text.locate import locate


def rule(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    form = RuleForm(request.POST or chosen_rule(campaign))
    context: dict[str, Any] = {
        "campaign": campaign,
        "form": form,
        "documents": campaign.size,
    }
    if form.is_valid():
        chosen, min_answers = form.cleaned_data["rule"], form.cleaned_data["min_answers"]
        if request.POST:
            gold.choose_rule(campaign, chosen, min_answers)
        if "freeze" in request.POST:
            with errors_on(form):
                made = gold.freeze(campaign, chosen, min_answers)
                messages.success(request, f"Froze {made}.")
                return redirect(made)
        context["preview"] = preview(sheets(Results(campaign), chosen, min_answers), chosen)
    return render(request, "campaigns/gold.html", context)


def task_list(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    measured = figures(campaign)
    page = page_of(
        request,
        campaign.work.values_list("pk", flat=True) if _is_plain(request) else measured.order,
        campaign.size,
    )
    tasks = queries.task_rows(campaign, list(page), measured)
    return render(
        request, "campaigns/tasks.html", {"campaign": campaign, "page": page, "tasks": tasks}
    )


def adjudicate(request: Request, campaign_id: int, task_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    task = get_object_or_404(campaign.work.select_related("document"), pk=task_id)
    if request.method == "POST":
        with errors_as_messages(request):
            _decide(request, task)
        return redirect(request.get_full_path())
    chosen = chosen_rule(campaign)
    rule = Rule(chosen["kind"], chosen["threshold"])
    results, measured = Results(campaign, task), figures(campaign)
    voted = sheets(results, rule, 1, measured.standings)
    sheet = voted[0] if voted else TaskSheet(task.document_id, Ballot([], 0))
    answers = list(task.answers.select_related("annotator").order_by("annotator_id"))
    counted = [a for a in answers if a.annotator_id in results.answers[task.pk]]
    rows = _rows(sheet, rule, counted, task.document.text)
    before, after = _beside(request, campaign, task, measured)
    context = {
        "campaign": campaign,
        "task": task,
        "rule": rule,
        "rows": rows,
        "counted": counted,
        "others": [
            a
            for a in answers
            if a not in counted and a.state in {Answer.State.SUBMITTED, Answer.State.SKIPPED}
        ],
        "pieces": pieces(task.document.text, [row["mark"] for row in rows]),
        "before": before,
        "after": after,
    }
    return render(request, "campaigns/adjudicate.html", context)


def _is_plain(request: Request) -> bool:
    """In the order of handing out, and not of disagreement."""
    return request.GET.get("sort") == "order"


def _beside(
    request: Request, campaign: Campaign, task: Task, measured: Figures
) -> tuple[int | None, int | None]:
    if _is_plain(request) or (place := measured.places.get(task.pk)) is None:
        return neighbours(campaign.work, task)
    order = measured.order
    return order[place - 1] if place else None, next(iter(order[place + 1 : place + 2]), None)


def _decide(request: Request, task: Task) -> None:
    if "merge" in request.POST:
        gold.merge(task, request.POST.getlist("ticked"))
    for verdict in ("accept", "reject", "undo"):
        if verdict in request.POST:
            gold.decide(task, request.POST[verdict], verdict)


def _rows(sheet: TaskSheet, rule: Rule, answers: list[Answer], text: str) -> list[dict[str, Any]]:
    options, kept, verdicts = sheet.options(), sheet.kept(rule), sheet.verdict_by_key()
    spans = locate(
        text, [phrase for option in options for phrase in (option.text, *option.variants)]
    )
    rows = []
    for number, option in enumerate(options):
        voters = sheet.ballot.voters.get(option.key, {})
        places = [span for phrase in (option.text, *option.variants) for span in spans[phrase]]
        rows.append(
            {
                "option": option,
                "kept": option in kept,
                "verdict": verdicts.get(option.key),
                "ranks": [
                    voters[a.annotator_id] + 1 if a.annotator_id in voters else None
                    for a in answers
                ],
                "mark": Mark(f"o{number}", "gold" if option in kept else "unmarked", places),
            }
        )
    return rows
