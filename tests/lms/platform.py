"""An LMS's side of LTI 1.3. lti1p3platform signs, checks and serves; this keeps the data."""

from dataclasses import dataclass, field
from functools import cache
from itertools import count
from types import SimpleNamespace

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INSTRUCTOR = (f"{MEMBERSHIP}#Instructor",)
ASSISTANT = (*INSTRUCTOR, f"{MEMBERSHIP}/Instructor#TeachingAssistant")
LEARNER = (f"{MEMBERSHIP}#Learner",)
OBSERVER = (f"{MEMBERSHIP}#Mentor",)
TEST_STUDENT = (*LEARNER, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser")


@cache
def key_pair(name):
    """The private and public halves. Making a key is slow, so tests share them by name."""
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


@dataclass
class LmsUser:
    subject: str
    roles: tuple = LEARNER
    name: str = ""
    email: str = ""
    number: str = ""
    status: str = "Active"


@dataclass
class Activity:
    id: str
    title: str
    custom: dict = field(default_factory=dict)
    line_item: str | None = None


@dataclass
class LmsCourse:
    id: str
    title: str
    users: dict = field(default_factory=dict)
    activities: dict = field(default_factory=dict)
    line_items: dict = field(default_factory=dict)
    """By id, each as the gradebook service shows it."""
    scores: list = field(default_factory=list)
    """Every score that was accepted, in order, with its line item's id."""

    def enrol(self, subject, roles=LEARNER, name="", email="", number=""):
        self.users[subject] = LmsUser(subject, roles, name, email, number)
        return self.users[subject]

    def grades(self):
        """The latest score of each user, whatever the column."""
        return {score["userId"]: score.get("scoreGiven") for _item, score in self.scores}


class Lms(LTI1P3PlatformConfAbstract):
    client_id = "evenmark-client"
    deployment_id = "deployment-1"
    page_size = 50

    def init_platform_config(self, address):
        self.address = address
        self.courses = {}
        self.ids = map(str, count(1))
        self.calls = []
        """The method and path of each request that the server got."""
        self.intercept = lambda request: None
        """A test may set this to answer in the LMS's place, with a Django response."""
        self.tool = {}
        """What the tool registered."""
        self._registration = Registration().set_iss(address).set_client_id(self.client_id)
        self._registration.set_deployment_id(self.deployment_id)
        self.use_key("first")

    def get_registration_by_params(self, **params):
        return self._registration

    def use_key(self, name):
        private, public = key_pair(name)
        self._registration.set_platform_private_key(private).set_platform_public_key(public)

    def know_tool(self, tool, keys=None):
        """`tool` is a registration request. With `keys`, its key set is never fetched."""
        self.tool, launch = tool, tool["redirect_uris"][0]
        self._registration.set_oidc_login_url(tool["initiate_login_uri"]).set_launch_url(launch)
        self._registration.set_deeplink_launch_url(launch).set_tool_key_set_url(tool["jwks_uri"])
        self._registration.set_tool_key_set(keys)

    def add_course(self, title="Writing"):
        course = LmsCourse(f"course-{next(self.ids)}", title)
        self.courses[course.id] = course
        return course

    def roster_url(self, course):
        return f"{self.address}/courses/{course.id}/members"

    def line_items_url(self, course):
        return f"{self.address}/courses/{course.id}/items"

    def add_line_item(self, course, details):
        """Its address has a query, as Moodle's have."""
        number = next(self.ids)
        address = f"{self.line_items_url(course)}/{number}?type_id=1"
        course.line_items[number] = {**details, "id": address}
        return number

    def add_activity(self, course, title="Essay", custom=None, line_item=None):
        activity = Activity(f"link-{next(self.ids)}", title, custom or {})
        if line_item:
            details = {"label": title, **line_item, "resourceLinkId": activity.id}
            activity.line_item = self.add_line_item(course, details)
        course.activities[activity.id] = activity
        return activity

    def accept_deep_link(self, course, token):
        items = self.validate_deeplinking_resp({"JWT": token})
        return [
            self.add_activity(course, each["title"], each.get("custom"), each.get("lineItem"))
            for each in items
        ]

    def login_url(self, course, subject, activity=None):
        """Where a launch begins. With no activity, it asks for a deep link."""
        login = _Login(None, self)
        login.set_lti_message_hint(hint=f"{course.id} {activity.id if activity else ''}")
        return login.initiate_login(subject)

    def authorise(self, query, claims=None):
        """The `id_token`, `state` and `launch_url` that answer the tool's request."""
        assert query["redirect_uri"] in self.tool["redirect_uris"]
        launch = _Launch(SimpleNamespace(get_data=query), self)
        launch.overrides = claims or {}
        return launch.lti_launch()


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def prepare_launch(self, query):
        lms, (course_id, activity_id) = self._platform_config, query["lti_message_hint"].split(" ")
        course = lms.courses[course_id]
        user, activity = course.users[query["login_hint"]], course.activities.get(activity_id)
        self.set_user_data(user.subject, list(user.roles), user.name, user.email)
        self.set_extra_claims({f"{CLAIM}lis": {"person_sourcedid": user.number}})
        self.set_launch_context_claim(course.id, context_title=course.title)
        self.set_nrps(lms.roster_url(course))
        column = course.line_items.get(activity and activity.line_item, {})
        self.set_ags(lms.line_items_url(course), column.get("id"))
        if activity:
            self.set_resource_link_claim(activity.id, title=activity.title)
            self.set_custom_parameters_claim(activity.custom)
        else:
            self.set_dl(f"{lms.address}/courses/{course.id}/linked", extra_data="opaque")
        self.set_extra_claims(self.overrides)

    def render_launch_form(self, launch_data):
        return launch_data
