"""The LMSs that launch Evenmark, and what their courses, links and users are here."""

from django.conf import settings
from django.db import models

from assessment.models.exams import Exam
from evenmark.models import Course, CourseRow, Role


class LtiPlatform(models.Model):
    """One registration of Evenmark in an LMS. It serves every course, so it belongs to none."""

    name = models.CharField(max_length=200)
    issuer = models.CharField(max_length=255)
    client_id = models.CharField(max_length=255)
    deployment_ids = models.JSONField(default=list)
    waiting_deployment_ids = models.JSONField(default=list)
    """Those from which a launch came, well signed, and was refused. Canvas tells them no sooner."""
    login_url = models.TextField()
    token_url = models.TextField()
    token_audience = models.TextField(blank=True)
    keys_url = models.TextField()
    admitted = models.BooleanField(default=False)
    """Until an administrator sets this, its launches are refused and nothing is sent to it."""
    origins = models.JSONField(default=list)
    """Where people open the LMS, such as https://lms.example.edu. Only these may frame a page."""
    trusts_numbers = models.BooleanField(default=True)
    """Its students cannot edit their own student numbers, so a number says who somebody is."""

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint("issuer", "client_id", name="evenmark_lti_client")]

    def __str__(self) -> str:
        return self.name


class LtiKey(models.Model):
    """The key with which Evenmark signs. It is one row, so that all machines share it."""

    private_key = models.TextField()
    public_key = models.TextField()

    def __str__(self) -> str:
        return self.public_key


class LtiNonce(models.Model):
    """A launch that was let in, kept for as long as it could be sent again."""

    value = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.value


class LtiRegistrationLink(models.Model):
    """An administrator's leave for one LMS to register itself, once."""

    token = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=200)
    origin = models.CharField(max_length=255)
    trusts_numbers = models.BooleanField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class LtiIdentity(models.Model):
    """The account of the person whom an issuer knows by a subject, in all of their courses."""

    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("issuer", "subject", name="evenmark_lti_subject")]

    def __str__(self) -> str:
        return self.subject


class LtiContext(CourseRow):
    """The LMS's course behind one of Evenmark's, and the services that it offers."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    platform = models.ForeignKey(LtiPlatform, models.PROTECT, related_name="contexts")
    deployment_id = models.CharField(max_length=255)
    context_id = models.CharField(max_length=255)
    roster_url = models.TextField(blank=True)
    line_items_url = models.TextField(blank=True)
    scopes = models.JSONField(default=list)
    """What the latest launch allowed Evenmark to do in the gradebook."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "platform", "deployment_id", "context_id", name="evenmark_lti_context"
            )
        ]

    def __str__(self) -> str:
        return self.context_id


class LtiMember(CourseRow):
    """What the LMS last said of somebody in a course, and what was done about it."""

    course_lookup = "context__course"

    context = models.ForeignKey(LtiContext, models.CASCADE, related_name="members")
    identity = models.ForeignKey(LtiIdentity, models.CASCADE, related_name="+")
    name = models.TextField(blank=True)
    email = models.TextField(blank=True)
    number = models.CharField(max_length=255, blank=True, db_index=True)
    lms_role = models.CharField(max_length=20, choices=Role, blank=True)
    """Blank once they have left the LMS's course."""
    launched_role = models.CharField(max_length=20, choices=Role, blank=True)
    overridden = models.BooleanField(default=False)
    """An instructor changed their role here, or removed them, and that stands."""
    places = models.JSONField(default=dict)
    """From a role and an exam's id to the row they were given. None is given twice, so that an
    instructor can take it away."""

    class Meta:
        constraints = [models.UniqueConstraint("context", "identity", name="evenmark_lti_member")]

    def __str__(self) -> str:
        return self.name or self.email or self.number or self.identity.subject


class LtiLink(CourseRow):
    """An activity in the LMS that leads to an exam."""

    course_lookup = "context__course"

    context = models.ForeignKey(LtiContext, models.CASCADE, related_name="links")
    link_id = models.CharField(max_length=255)
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="lti_links")
    line_item_url = models.TextField(blank=True)
    """Its column in the gradebook, where a launch named one."""

    class Meta:
        constraints = [models.UniqueConstraint("context", "link_id", name="evenmark_lti_link")]

    def __str__(self) -> str:
        return self.link_id
