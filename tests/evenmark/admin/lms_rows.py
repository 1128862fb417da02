"""The world's course as an LMS's, in which only the teacher has launched."""

from assessment.models import LtiContext, LtiIdentity, LtiPlatform


def lms_rows(exam, word, teacher):
    platform = LtiPlatform.objects.create(name=f"{word} LMS", issuer=word, admitted=True)
    context = LtiContext.objects.create(course=exam.course, platform=platform, context_id=word)
    identity = LtiIdentity.objects.create(issuer=word, subject=word, user=teacher)
    context.members.create(identity=identity, name=f"{word}-launched", lms_role="instructor")
    return {
        "platform_id": platform.pk,
        "ltilink_id": context.links.create(link_id=word, exam=exam).pk,
        "person_id": exam.course.people.order_by("pk").first().pk,
    }
