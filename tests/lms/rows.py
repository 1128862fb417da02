"""Evenmark's rows for a test LMS, as registering it and launching from it leave them."""

from pylti1p3.registration import Registration

from assessment.models import LtiContext, LtiKey, LtiPlatform
from tests.lms.platform import key_pair

SCOPES = [
    f"https://purl.imsglobal.org/spec/lti-ags/scope/{name}"
    for name in ("lineitem", "result.readonly", "score")
]


def admit(lms, site="http://testserver"):
    """Make the LMS and Evenmark know each other."""
    private, public = key_pair("tool")
    LtiKey.objects.update_or_create(pk=1, defaults={"private_key": private, "public_key": public})
    tool = {"initiate_login_uri": f"{site}/lti/login/", "jwks_uri": f"{site}/lti/keys/"}
    keys = {"keys": [Registration.get_jwk(public)]}
    lms.know_tool(tool | {"redirect_uris": [f"{site}/lti/launch/"]}, keys)
    return LtiPlatform.objects.create(
        name="Test LMS",
        issuer=lms.address,
        client_id=lms.client_id,
        deployment_ids=[lms.deployment_id],
        login_url=f"{lms.address}/auth",
        token_url=f"{lms.address}/token",
        keys_url=f"{lms.address}/keys",
        origins=[lms.address],
        admitted=True,
    )


def tie(lms, lms_course, course):
    return LtiContext.objects.create(
        course=course,
        platform=LtiPlatform.objects.get(issuer=lms.address),
        deployment_id=lms.deployment_id,
        context_id=lms_course.id,
        roster_url=lms.roster_url(lms_course),
        line_items_url=lms.line_items_url(lms_course),
        scopes=SCOPES,
    )


def link(lms, context, exam):
    """A new activity with a column of its own, which leads to the exam."""
    lms_course = lms.courses[context.context_id]
    activity = lms.add_activity(lms_course, exam.name, line_item={"scoreMaximum": 100})
    column = lms_course.line_items[activity.line_item]["id"]
    return context.links.create(link_id=activity.id, exam=exam, line_item_url=column)
