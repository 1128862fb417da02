from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework.response import Response
from rest_framework.views import APIView

from evenmark_site.urls import urlpatterns as site_urls


class Rooms(APIView):
    @extend_schema(responses=str)
    def get(self, request):
        return Response("rooms")


urlpatterns = [
    *site_urls[:-1],
    path("rooms/", Rooms.as_view()),
    path("lms/evenmark/", include("evenmark.urls")),
]
