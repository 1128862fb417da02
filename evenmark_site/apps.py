from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "evenmark_site"

    def ready(self) -> None:
        from evenmark.admin.site import site
        from evenmark_site.accounts import AccountForm

        site.account_form = AccountForm
