"""What a page shows while a job works out its results."""

from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh, trigger_client_event

from annotation.experiments.preparing import Preparation
from annotation.http import Request
from annotation.jobs.models import Job


def is_poll(request: Request) -> bool:
    return "progress" in request.GET and bool(request.htmx)


def progress(request: Request, preparation: Preparation, in_place: bool = False) -> HttpResponse:
    """Once there is nothing to wait for, the page is loaded again, or redrawn `in_place`."""
    job = preparation.latest()
    if not job or job.state == Job.State.DONE or preparation.is_unattended():
        if in_place:  # which keeps what is being typed
            return trigger_client_event(HttpResponse(status=204), "prepared")
        return HttpResponseClientRefresh()
    return render(request, "parts/preparing.html", {"job": job})
