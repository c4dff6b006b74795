from django.urls import path

from annotation.explore import views

urlpatterns = [
    path("corpora/<int:corpus_id>/explore/", views.explore, name="explore"),
    path("corpora/<int:corpus_id>/explore/topics/", views.topics, name="topics"),
    path("corpora/<int:corpus_id>/explore/names/<slug:kind>/", views.names, name="names"),
    path("corpora/<int:corpus_id>/explore/<slug:view>/", views.explore, name="explore"),
]
