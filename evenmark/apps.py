from importlib import import_module

from django.apps import AppConfig
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from evenmark.packages import refuse_hidden_packages
from evenmark.wording import translate_with

refuse_hidden_packages()


class CoreConfig(AppConfig):
    name = "evenmark"
    label = "evenmark_core"
    verbose_name = _("Courses")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        translate_with(translation)
        import_module("evenmark.checks")
        import_module("evenmark.admin")
        import_module("evenmark.desk")
        import_module("evenmark.api.courses")
        import_module("evenmark.api.reference")
