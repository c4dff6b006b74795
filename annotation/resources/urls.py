from django.urls import path

from annotation.resources import views

urlpatterns = [path("resources/", views.resources, name="resources")]
