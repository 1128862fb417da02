from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class SiteConfig(AppConfig):
    name = "evenmark_site"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from evenmark.admin.site import site
        from evenmark_site.accounts import AccountForm
        from evenmark_site.limits import note_sign_in
        from evenmark_site.passwords import ChangePasswordForm

        site.account_form = AccountForm
        site.password_form = ChangePasswordForm
        user_logged_in.connect(note_sign_in)
