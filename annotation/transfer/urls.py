from django.urls import path

from annotation.transfer import views

urlpatterns = [
    path("corpora/upload/", views.upload, name="upload"),
    path("corpora/sample/", views.sample, name="sample"),
    path("corpora/<int:corpus_id>/upload/", views.upload, name="add-documents"),
    path("corpora/<int:corpus_id>/export/", views.export, name="export"),
    path("uploads/<int:upload_id>/", views.preview, name="preview"),
]
