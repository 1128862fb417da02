import pytest
from django.http import HttpResponse

from assessment.lti.passback.queueing import send_again
from assessment.models import Delivery, Passback
from tests.grades import release
from tests.lms import quirks
from tests.lms.working import send, states

GRADES = {"s1": 7, "s2": 5, "s3": 5}


@pytest.fixture
def bare(linked, there, context):
    """Its activity has no column."""
    there.line_items.clear()
    context.links.update(line_item_url="")
    return linked


def test_a_column_is_made_once_and_only_on_release(bare, there, instructor):
    send()
    assert there.line_items == {}
    release(bare, instructor)
    send()
    Passback.objects.update(own_column="")  # As if the worker had died before it could note it.
    send_again(bare, instructor, everybody=True)
    send()
    assert [(each["label"], each["scoreMaximum"]) for each in there.line_items.values()] == [
        ("Essay", 8)
    ]
    assert (there.grades(), len(there.scores)) == (GRADES, 6)


def test_the_activitys_own_column_is_found_among_others(bare, lms, there, context, instructor):
    lms.add_line_item(there, {"label": "Essay", "scoreMaximum": 10, "resourceLinkId": "other"})
    details = {"label": "Mine", "scoreMaximum": 10, "resourceLinkId": context.links.get().link_id}
    own = lms.add_line_item(there, details)
    release(bare, instructor)
    send()
    assert ({item for item, _score in there.scores}, len(there.line_items)) == ({own}, 2)


def test_with_no_leave_to_make_one_it_fails_until_the_activity_has_one(
    bare, lms, there, context, instructor
):
    context.scopes = []
    context.save()
    release(bare, instructor)
    send()
    assert "may not make one" in Delivery.objects.get(subject="s1", state="failed").error
    link = context.links.get()
    link.line_item_url = there.line_items[lms.add_line_item(there, {"scoreMaximum": 8})]["id"]
    link.save()
    send()
    assert there.grades() == GRADES


def test_a_deleted_column_is_replaced(linked, there, instructor):
    there.line_items.clear()
    release(linked, instructor)
    send()
    assert (there.grades(), len(there.line_items)) == (GRADES, 1)


def test_a_404_about_one_student_is_not_a_deleted_column(linked, lms, there, instructor):
    quirks.switch_on(lms, quirks.failing("/scores", 404, user="s1"))
    release(linked, instructor)
    send()
    assert (there.grades(), len(there.line_items)) == ({"s2": 5, "s3": 5}, 1)
    assert states(linked)["S1"] == "failed"


def test_a_column_on_another_site_is_not_followed(bare, lms, there, instructor):
    elsewhere = lms.address.replace("127.0.0.1", "localhost")
    lms.add_line_item(there, {"resourceId": f"evenmark-exam-{bare.pk}"})
    for item in there.line_items.values():
        item["id"] = item["id"].replace(lms.address, elsewhere)
    release(bare, instructor)
    send()
    assert (there.scores, "another site" in Delivery.objects.get(subject="s1").error) == ([], True)


def test_a_course_that_was_closed_for_a_while_gets_no_second_column(linked, lms, there, instructor):
    """Canvas answers 404 for all of a concluded course."""
    reopen = quirks.switch_on(
        lms, lambda request: request.path.startswith("/courses/") and HttpResponse(status=404)
    )
    release(linked, instructor)
    send()
    reopen()
    send_again(linked, instructor)
    send()
    assert (there.grades(), len(there.line_items)) == (GRADES, 1)
