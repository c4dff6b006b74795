from django.urls import path

from annotation.gold import views

urlpatterns = [
    path("corpora/<int:corpus_id>/gold/", views.gold_list, name="gold-sets"),
    path("gold/<int:gold_id>/", views.gold_detail, name="gold-set"),
    path("gold/<int:gold_id>/difference/", views.difference, name="gold-difference"),
    path("gold/<int:gold_id>/votes/", views.revote, name="revote"),
]
