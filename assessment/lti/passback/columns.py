"""Finding or making the gradebook's column for an exam whose activity has none."""

from typing import Any

from django.utils.translation import gettext as _

from assessment.lti.calls import Caller, Refusal, same_site
from assessment.models import LtiContext, Passback

MANAGE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ = f"{MANAGE}.readonly"
MISSING = (404, 410)
ONE, MANY = (f"application/vnd.ims.lis.v2.lineitem{each}+json" for each in ("", "container"))


def find_column(caller: Caller, context: LtiContext, passback: Passback) -> str:
    """It looks before it makes one, so a try that was cut short leaves no second column."""
    exam, address, scope = passback.exam, context.line_items_url, _reading_scope(context)
    own_id, links = f"evenmark-exam-{exam.pk}", exam.lti_links.values_list("link_id", flat=True)
    for page in caller.pages(scope, address, MANY) if address and scope else ():
        if not isinstance(page, list):
            raise Refusal(_("The LMS’s answer is not a list of columns."))
        for item in (each for each in page if isinstance(each, dict)):
            is_ours = item.get("resourceId") == own_id or item.get("resourceLinkId") in list(links)
            if is_ours and item.get("id") not in passback.deleted_columns:
                return same_site(address, item.get("id"))
    if not address or MANAGE not in context.scopes:
        raise Refusal(
            _(
                "The activity has no column in the gradebook, and Evenmark may not make one. Let "
                "the activity accept grades in the LMS, open it once, and send again."
            )
        )
    column = {"label": exam.name, "scoreMaximum": float(passback.top), "resourceId": own_id}
    made: Any = caller.call(MANAGE, address, ONE, column)["body"]
    if not isinstance(made, dict) or not made.get("id"):
        raise Refusal(_("The LMS’s answer could not be read."))
    return same_site(address, made["id"])


def is_deleted(caller: Caller, context: LtiContext, column: str) -> bool:
    """After a score met a 404, which may as well be about the student, or a concluded course."""

    def is_missing(address: str, media_type: str) -> bool:
        try:
            if address and (scope := _reading_scope(context)):
                caller.call(scope, address, media_type)
        except Refusal as refusal:
            return refusal.status in MISSING
        return False

    return is_missing(column, ONE) and not is_missing(context.line_items_url, MANY)


def _reading_scope(context: LtiContext) -> str:
    return next((each for each in (MANAGE, READ) if each in context.scopes), "")
