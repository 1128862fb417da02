from django.contrib import admin
from django.contrib.auth.views import LoginView
from django.urls import include, path
from rest_framework.decorators import api_view
from rest_framework.response import Response


@api_view()
def whoami(request, version):
    return Response({"login": request.user.login})


urlpatterns = [
    path("login/", LoginView.as_view(template_name="campus/login.html"), name="campus_login"),
    path("admin/", admin.site.urls),
    path("api/<version>/whoami/", whoami),
    path("tools/marking/", include("evenmark.urls")),
]
