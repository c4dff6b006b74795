"""What a page shows while a job works out its results."""

from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from annotation.experiments.preparing import Preparation
from annotation.http import Request
from annotation.jobs.models import Job
from annotation.jobs.queries import worker_is_running


def is_poll(request: Request) -> bool:
    return "progress" in request.GET and bool(request.htmx)


def progress(request: Request, preparation: Preparation) -> HttpResponse:
    """The page is loaded again once there is nothing to wait for."""
    job = preparation.latest()
    if not job or job.state == Job.State.DONE or not worker_is_running():
        return HttpResponseClientRefresh()
    return render(request, "parts/preparing.html", {"job": job})
