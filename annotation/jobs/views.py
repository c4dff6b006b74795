from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from annotation.http import Request, errors_as_messages, page_of
from annotation.jobs import queries, queue, services
from annotation.jobs.access import jobs_for
from annotation.jobs.models import Job


def job_list(request: Request) -> HttpResponse:
    return render(
        request, "jobs/list.html", {"page": page_of(request, queries.with_progress(request.user))}
    )


def job_detail(request: Request, job_id: int) -> HttpResponse:
    job = get_object_or_404(queries.with_progress(request.user), pk=job_id)
    # Someone who watched it finish goes on to the result, unless there is a report to read first.
    if request.htmx and job.state == Job.State.DONE and not job.result.get("lines"):
        messages.success(request, job.result["summary"])
        return HttpResponseClientRedirect(job.result["url"])
    context = {"job": job, "worker_is_running": queries.worker_is_running, "queue": queue.problem}
    return render(
        request, "jobs/detail.html#status" if request.htmx else "jobs/detail.html", context
    )


@require_POST
def cancel(request: Request, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_for(request.user), pk=job_id)
    with errors_as_messages(request):
        services.cancel(job)
    return redirect(job)
