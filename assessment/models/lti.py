"""The LMSs that launch Evenmark, and what their courses, links and users are here."""

from django.conf import settings
from django.db import models

from assessment.models.exams import Exam
from evenmark.models import Course, CourseRow


class LtiPlatform(models.Model):
    """One registration of Evenmark in an LMS. It serves every course, so it belongs to none."""

    name = models.CharField(max_length=200)
    issuer = models.CharField(max_length=255)
    client_id = models.CharField(max_length=255)
    deployment_ids = models.JSONField(default=list)
    login_url = models.TextField()
    token_url = models.TextField()
    token_audience = models.TextField(blank=True)
    keys_url = models.TextField()
    admitted = models.BooleanField(default=False)
    """Until an administrator sets this, its launches are refused and nothing is sent to it."""

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint("issuer", "client_id", name="evenmark_lti_client")]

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
