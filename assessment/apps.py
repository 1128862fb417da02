from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AssessmentConfig(AppConfig):
    name = "assessment"
    label = "evenmark_assessment"
    verbose_name = _("Exams")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        import_module("assessment.admin")
        import_module("assessment.api")
        import_module("assessment.desk")
        import_module("assessment.tasks")
        import_module("assessment.lti.checks")
        import_module("assessment.lti.pages")
        import_module("assessment.lti.roster.pages")
        import_module("assessment.lti.passback.pages")
        import_module("assessment.lti.passback.sending")
