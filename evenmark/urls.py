"""Every app's pages: `path("evenmark/", include("evenmark.urls"))`."""

from django.urls import include, path

from evenmark.admin.site import site

urlpatterns = [path("api/v1/", include("evenmark.api.urls")), path("", site.urls)]
