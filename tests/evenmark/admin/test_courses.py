import pytest
from django.db import transaction

from evenmark.models import AuditEntry, Course
from evenmark.services.audit import describe, record
from tests import factories
from tests.factories import text_of, url


def roles(course):
    return dict(course.memberships.values_list("user__username", "role"))


def test_whoever_starts_a_course_teaches_it(teaching):
    response = teaching.post(url("index"), {"name": "Oral exams"})
    course = Course.objects.get(name="Oral exams")
    assert (response.url, roles(course)) == (url("course", course), {"ito": "instructor"})


def test_superuser_without_a_course_is_told_to_start_one(client, db):
    client.force_login(factories.user("root", is_superuser=True))
    assert "You have no course yet" in text_of(client.get(url("index")))


def test_changes_to_a_course_are_in_its_history(teaching, course):
    kim = factories.user("kim")
    teaching.post(url("rename_course", course), {"name": "100% <Writing>"})
    teaching.post(url("members", course), {"user": "kim", "role": "rater"})
    teaching.post(url("remove_member", course.memberships.get(user=kim)))
    sentences = [
        "Removed kim from the course",
        "Gave kim the role of rater",
        "Renamed “Writing” to “100% <Writing>”",
        "Started the course “Writing”",
    ]
    assert [describe(entry) for entry in AuditEntry.objects.all()] == sentences
    assert f"ito {sentences[2]}" in text_of(teaching.get(url("history", course)))


def test_course_keeps_its_last_instructor(teaching, course):
    demoted = teaching.post(url("members", course), {"user": "ito", "role": "student"})
    removed = teaching.post(url("remove_member", course.memberships.get()), follow=True)
    assert ["needs an instructor" in text_of(each) for each in (demoted, removed)] == [True, True]
    assert (roles(course), AuditEntry.objects.count()) == ({"ito": "instructor"}, 1)


def test_unknown_username_is_named(teaching, course):
    response = teaching.post(url("members", course), {"user": "nobody", "role": "rater"})
    assert "No account has this username" in text_of(response)


def test_audit_entry_is_never_changed_and_outlives_its_author(course, instructor):
    instructor.delete()
    entry = AuditEntry.objects.get()
    assert (entry.author, entry.author_name) == (None, "ito")
    with pytest.raises(TypeError, match="never changed"):
        entry.save()


@pytest.mark.django_db(transaction=True)
def test_audit_entry_needs_the_changes_transaction(course, instructor):
    with pytest.raises(transaction.TransactionManagementError):
        record(course, instructor, "anything", course)
