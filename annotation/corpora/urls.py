from django.urls import path

from annotation.corpora import views

urlpatterns = [
    path("corpora/", views.corpus_list, name="corpora"),
    path("corpora/<int:corpus_id>/", views.corpus_detail, name="corpus"),
    path("corpora/<int:corpus_id>/members/", views.members, name="members"),
    path("corpora/<int:corpus_id>/splits/", views.make_splits, name="make-splits"),
    path("documents/<int:document_id>/", views.document_detail, name="document"),
]
