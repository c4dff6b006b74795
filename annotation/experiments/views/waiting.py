"""What a page shows while a job works out its results."""

from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from annotation.experiments.preparing import Preparation
from annotation.http import Request
from annotation.jobs.models import Job


def is_poll(request: Request) -> bool:
    return "progress" in request.GET and bool(request.htmx)


def progress(request: Request, preparation: Preparation) -> HttpResponse:
    """The page is loaded again once there is nothing to wait for."""
    job = preparation.latest()
    if not job or job.state == Job.State.DONE or preparation.is_unattended():
        return HttpResponseClientRefresh()
    return render(request, "parts/preparing.html", {"job": job})
