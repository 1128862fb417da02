"""The signed answer with which an instructor's choice of exam goes back to the LMS."""

from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from assessment.lti.claims import EXAM_PARAMETER, Launch
from assessment.lti.connections import registration_of
from assessment.models import Exam, LtiPlatform


def deep_link(
    platform: LtiPlatform, launch: Launch, exam: Exam, launch_url: str, points: float
) -> str:
    """It asks for an activity with a gradebook column, out of so many points."""
    resource = DeepLinkResource().set_title(exam.name).set_url(launch_url)
    resource.set_custom_params({EXAM_PARAMETER: str(exam.pk)})
    resource.set_lineitem(LineItem().set_label(exam.name).set_score_maximum(points))
    link = DeepLink(registration_of(platform), launch.deployment_id, {"data": launch.return_data})
    message = link.get_message_jwt([resource])
    given = {name: value for name, value in message.items() if value is not None}
    return str(link.encode_jwt(given))  # type: ignore[no-untyped-call]
