from django.urls import path

from annotation.corpora import transfer, views

urlpatterns = [
    path("corpora/", views.corpus_list, name="corpora"),
    path("corpora/upload/", transfer.upload, name="upload"),
    path("corpora/sample/", views.sample, name="sample"),
    path("corpora/<int:corpus_id>/", views.corpus_detail, name="corpus"),
    path("corpora/<int:corpus_id>/upload/", transfer.upload, name="add-documents"),
    path("corpora/<int:corpus_id>/members/", views.members, name="members"),
    path("corpora/<int:corpus_id>/splits/", views.make_splits, name="make-splits"),
    path("corpora/<int:corpus_id>/export/", transfer.export, name="export"),
    path("uploads/<int:upload_id>/", transfer.preview, name="preview"),
    path("documents/<int:document_id>/", views.document_detail, name="document"),
]
