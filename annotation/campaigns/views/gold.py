"""From answers to gold: the rule, its preview, and adjudication."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.campaigns import queries
from annotation.campaigns.access import get_campaign
from annotation.campaigns.ballots import TaskSheet, chosen_rule, sheets
from annotation.campaigns.models import Answer, Campaign, Task
from annotation.campaigns.results import Results, figures
from annotation.campaigns.services import gold
from annotation.corpora.highlights import Mark, pieces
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
        "documents": queries.work_tasks(campaign).count(),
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
        context["preview"] = preview(
            sheets(campaign, Results(campaign), chosen, min_answers), chosen
        )
    return render(request, "campaigns/gold.html", context)


def task_list(request: Request, campaign_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    page = page_of(request, _in_order(request, campaign))
    tasks = queries.task_rows(campaign, list(page), figures(campaign))
    return render(
        request, "campaigns/tasks.html", {"campaign": campaign, "page": page, "tasks": tasks}
    )


def adjudicate(request: Request, campaign_id: int, task_id: int) -> HttpResponse:
    campaign = get_campaign(request.user, campaign_id)
    task = get_object_or_404(
        campaign.tasks.select_related("document"), pk=task_id, kind=Task.Kind.WORK
    )
    if request.method == "POST":
        with errors_as_messages(request):
            _decide(request, task)
        return redirect(request.get_full_path())
    chosen = chosen_rule(campaign)
    rule = Rule(chosen["kind"], chosen["threshold"])
    results = Results(campaign, task)
    voted = sheets(campaign, results, rule, 1, figures(campaign).standings)
    sheet = voted[0] if voted else TaskSheet(task.document_id, Ballot([], 0))
    answers = list(task.answers.select_related("annotator").order_by("annotator"))
    counted = [a for a in answers if a.annotator_id in results.answers[task.pk]]
    rows = _rows(sheet, rule, counted, task.document.text)
    order = _in_order(request, campaign)
    place = order.index(task.pk)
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
        "before": order[place - 1] if place else None,
        "after": next(iter(order[place + 1 :]), None),
    }
    return render(request, "campaigns/adjudicate.html", context)


def _in_order(request: Request, campaign: Campaign) -> list[int]:
    keys = campaign.tasks.filter(kind=Task.Kind.WORK).values_list("pk", flat=True)
    first = [] if request.GET.get("sort") == "order" else queries.by_disagreement(figures(campaign))
    return list(dict.fromkeys([*first, *keys]))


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
