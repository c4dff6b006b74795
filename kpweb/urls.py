from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    connection.cursor().execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="corpora")),
    path("healthz", healthz, name="healthz"),
    path("api/v1/", include("kpweb.api")),
    path("", include("annotation.campaigns.urls")),
    path("", include("annotation.accounts.urls")),
    path("", include("annotation.jobs.urls")),
    path("", include("annotation.corpora.urls")),
    path("", include("annotation.gold.urls")),
    path("", include("annotation.experiments.urls")),
    path("", include("annotation.explore.urls")),
    path("", include("annotation.transfer.urls")),
    path("", include("annotation.deleted.urls")),
    path("", include("annotation.resources.urls")),
]
handler500 = "kpweb.middleware.server_error"
