"""What all uploads share."""

from django.utils.translation import gettext_lazy as _

from evenmark.conf import setting
from evenmark.errors import InputError
from evenmark.tables.limits import MEGABYTE

ENCODINGS = {
    "utf-8": _("Unicode (UTF-8)"),
    "utf-16": _("Unicode (UTF-16)"),
    "cp932": _("Japanese (Shift JIS)"),
    "euc-jp": _("Japanese (EUC)"),
    "cp1252": _("Western European (Windows)"),
    "mac-roman": _("Western European (Mac)"),
    "cp1250": _("Central European"),
    "cp1251": _("Cyrillic"),
    "cp1253": _("Greek"),
    "cp1254": _("Turkish"),
    "cp1255": _("Hebrew"),
    "cp1256": _("Arabic"),
    "gb18030": _("Chinese (simplified)"),
    "cp950": _("Chinese (traditional)"),
    "cp949": _("Korean"),
}


def check_upload_size(size: int) -> None:
    limit = setting("MAX_UPLOAD_MEGABYTES")
    if size > limit * MEGABYTE:
        why = _("An upload can hold %(limit)g MB at most. Send it in several parts.")
        raise InputError(why % {"limit": limit})
