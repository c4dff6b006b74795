"""The routes of /api/v1/."""

from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.authentication import SessionAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.routers import SimpleRouter

from annotation.campaigns import api as campaigns
from annotation.campaigns.labelling_api import Labelling
from annotation.corpora import api as corpora
from annotation.deleted import api as deleted
from annotation.experiments.api import comparisons, methods, models, runs
from annotation.explore import api as explore
from annotation.gold.api import GoldSets
from annotation.jobs.api import Jobs
from annotation.rest.errors import not_found
from annotation.transfer import api as transfer

RESOURCES = {
    "extract": methods.Extract,
    "methods": methods.Methods,
    "imports": transfer.Imports,
    "corpora": transfer.Corpora,
    "documents": corpora.Documents,
    "campaigns": campaigns.Campaigns,
    "invites": campaigns.Invites,
    "annotators": campaigns.Annotators,
    "labelling": Labelling,
    "gold-sets": GoldSets,
    "runs": runs.Runs,
    "comparisons": comparisons.Comparisons,
    "sweeps": models.Sweeps,
    "models": models.Models,
    "explore": explore.Explore,
    "topics": explore.Topics,
    "merges": explore.Merges,
    "jobs": Jobs,
    "deleted-corpora": deleted.DeletedCorpora,
    "deleted-campaigns": deleted.DeletedCampaigns,
}
router = SimpleRouter()
for prefix, resource in RESOURCES.items():
    router.register(prefix, resource, f"api-{prefix}")

urlpatterns = [
    path("", login_not_required(RedirectView.as_view(pattern_name="api-docs"))),
    path("schema/", SpectacularJSONAPIView.as_view(authentication_classes=()), name="api-schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(
            url_name="api-schema",
            template_name="reference.html",
            authentication_classes=[SessionAuthentication],  # for the page's navigation
            content_negotiation_class=DefaultContentNegotiation,
        ),
        name="api-docs",
    ),
    path("", include(router.urls)),
    re_path("", csrf_exempt(login_not_required(not_found))),
]
