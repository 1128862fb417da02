from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class ItemBankConfig(AppConfig):
    name = "itembank"
    label = "evenmark_itembank"
    verbose_name = _("Item banks")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        import_module("itembank.admin")
        import_module("itembank.api")
        import_module("itembank.desk")
        import_module("itembank.tasks")
