from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.accounts.access import require_administrator
from annotation.http import Request, errors_on, posted
from annotation.resources import queries, services
from annotation.resources.forms import BncForm, BuildForm
from extraction.knowledge.frequencies import install_bnc


def resources(request: Request) -> HttpResponse:
    require_administrator(request.user)
    action = request.POST.get("action")
    build = BuildForm(*posted(request)) if action == "build" else BuildForm()
    bnc = BncForm(*posted(request)) if action == "bnc" else BncForm()
    if action == "encoder":
        return redirect(services.start_fetch(request.user))
    if build.is_valid():
        with errors_on(build):
            return redirect(services.start_build(build.cleaned_data["dumps"], request.user))
    if bnc.is_valid():
        with errors_on(bnc):
            install_bnc(bnc.cleaned_data["file"].read())
            messages.success(request, "Installed the BNC word list.")
            return redirect("resources")
    context = {
        "installed": queries.installed(),
        "job": queries.active_build(),
        "build": build,
        "bnc": bnc,
    }
    return render(request, "resources/resources.html", context)
