from django.contrib.auth.views import LoginView
from django.urls import include, path

from evenmark_site.welcome import welcome

urlpatterns = [
    path("sign-in/", LoginView.as_view(), name="login"),
    path("welcome/<str:token>/", welcome, name="welcome"),
    path("", include("evenmark.urls")),
]
