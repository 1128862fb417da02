"""Every app's pages: `path("evenmark/", include("evenmark.urls"))`."""

from django.urls import path

from evenmark.admin.site import site

urlpatterns = [path("", site.urls)]
