from django.urls import path

from annotation.deleted import views

urlpatterns = [
    path("corpora/<int:corpus_id>/delete/", views.delete_corpus, name="delete-corpus"),
    path("campaigns/<int:campaign_id>/delete/", views.delete_campaign, name="delete-campaign"),
    path("deleted/", views.deleted, name="deleted"),
]
