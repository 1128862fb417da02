"""The API's addresses, from the routes that the apps have registered."""

from django.db.transaction import non_atomic_requests
from django.urls import path, re_path
from django.views.generic import RedirectView

from evenmark.api import reference
from evenmark.api.routes import NAMESPACE, api
from evenmark.api.views import RouteView

app_name = NAMESPACE

# As on the pages, services keep their own transactions, whatever a host does with its requests.
_views = {
    place: non_atomic_requests(RouteView.as_view(routes=routes))
    for place, routes in api.by_path().items()
}

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="evenmark:api_reference"), name="root"),
    path("schema/", reference.schema, name="schema"),
    path("swagger/<str:name>", reference.swagger_file, name="swagger_file"),
    *(path(route.path, _views[route.path], name=route.name) for route in api.routes.values()),
    re_path("", RouteView.as_view()),
]
