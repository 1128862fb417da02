from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import pgettext_lazy


class ScoringConfig(AppConfig):
    name = "scoring"
    label = "evenmark_scoring"
    verbose_name = pgettext_lazy("heading", "Scoring")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        import_module("scoring.admin")
        import_module("scoring.api")
        import_module("scoring.desk")
        import_module("scoring.tasks")
