from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import include, path, reverse_lazy
from django.views.generic import TemplateView
from django.views.i18n import set_language

from evenmark_site.accounts import ResetView, change_email
from evenmark_site.passwords import SignInView
from evenmark_site.welcome import welcome

reset_sent = TemplateView.as_view(template_name="registration/reset_sent.html")
new_password = PasswordResetConfirmView.as_view(
    template_name="registration/new_password.html",
    post_reset_login=True,
    success_url=reverse_lazy("evenmark:index"),
)

urlpatterns = [
    path("sign-in/", SignInView.as_view(), name="login"),
    path("language/", set_language, name="set_language"),
    path("welcome/<str:token>/", welcome, name="welcome"),
    path("account/e-mail/", change_email, name="change_email"),
    path("reset/", ResetView.as_view(), name="password_reset"),
    path("reset/sent/", reset_sent, name="password_reset_done"),
    path("reset/<uidb64>/<token>/", new_password, name="password_reset_confirm"),
    path("", include("evenmark.urls")),
]
