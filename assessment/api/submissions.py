"""Examinees' work, and its files."""

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from assessment.api.codes import CodeFilter
from assessment.api.fields import Reason
from assessment.desk.files import file_response, script_page
from assessment.models import Exam, Examinee, Script, ScriptFile
from assessment.services.collecting import upload_for
from assessment.services.scripts import MAX_FILES, answers
from evenmark.api import (
    FILE,
    Bulk,
    Call,
    FilterSet,
    FlagFilter,
    IdFilter,
    ModelSerializer,
    Serializer,
    address,
    api,
)


class SubmittedFileSerializer(ModelSerializer):
    name = serializers.CharField()
    sha256 = serializers.CharField(source="digest")
    key = serializers.CharField(help_text="Text, since it has more digits than JSON keeps.")
    url = serializers.SerializerMethodField()

    class Meta:
        model = ScriptFile
        fields = ["key", "name", "size", "sha256", "url"]

    def get_url(self, file: ScriptFile) -> str:
        return f"{address('read_file', file.key)}?original=true"


class ListedSubmissionSerializer(ModelSerializer):
    examinee_code = serializers.CharField(source="examinee.code", allow_null=True)
    files = SubmittedFileSerializer(many=True)

    class Meta:
        model = Script
        fields = ["id", "task", "examinee", "examinee_code", "label", "saved_at", "handed_in_at"]
        fields += ["set_aside", "files"]
        validators: list[object] = []


class SubmissionSerializer(ListedSubmissionSerializer):
    class Meta(ListedSubmissionSerializer.Meta):
        fields = [*ListedSubmissionSerializer.Meta.fields, "text"]


class FilesSerializer(Serializer):
    files = Bulk(child=serializers.FileField(), max_length=MAX_FILES, min_length=1)


class CollectedFilesSerializer(FilesSerializer):
    replace = serializers.BooleanField(default=False, help_text="What it replaces is kept.")
    reason = Reason()


class OriginalSerializer(Serializer):
    original = serializers.BooleanField(
        default=False, help_text="With its own name and metadata, if you may know whose it is."
    )


class SubmissionFilters(FilterSet):
    task = IdFilter()
    examinee = IdFilter()
    examinee_code = CodeFilter("examinee__code", Examinee)
    handed_in = FlagFilter("handed_in_at", "isnull", exclude=True)

    class Meta:
        model = Script
        fields: list[str] = []


@api.list("exams/<int:exam_id>/submissions/", ListedSubmissionSerializer, filters=SubmissionFilters)
def list_submissions(call: Call, exam_id: int) -> QuerySet[Script]:
    """List the work that stands as examinees' answers, drafts included, without its text."""
    scripts = answers(call.find(Exam, exam_id)).defer("text")
    return scripts.select_related("examinee").prefetch_related("files")


@api.get("submissions/<int:script_id>/", SubmissionSerializer)
def read_submission(call: Call, script_id: int) -> Script:
    """Read one piece of work, with its text."""
    return call.find(Script, script_id)


@api.post(
    "examinees/<int:examinee_id>/tasks/<int:task_id>/files/",
    SubmissionSerializer,
    body=CollectedFilesSerializer,
    upload_limit="MAX_SCRIPT_MEGABYTES",
)
def upload_submission(call: Call, examinee_id: int, task_id: int) -> Script:
    """Hand in files for an examinee, at any time."""
    examinee = call.find(Examinee, examinee_id)
    task, sent = get_object_or_404(examinee.exam.tasks, pk=task_id), call.sent
    options = {name: sent[name] for name in ("replace", "reason")}
    return call.find(Script, upload_for(task, examinee, sent["files"], call.user, **options).pk)


@api.get("my/files/<int:file_key>/", FILE, query=OriginalSerializer, tag="submissions")
def read_file(call: Call, file_key: int) -> HttpResponseBase:
    """Download a submitted file, as its writer, its rater or an instructor. `Range` works."""
    return file_response(call, file_key, original=call.query["original"])


@api.get("my/files/<int:file_key>/pages/<int:number>/", FILE, tag="submissions")
def read_file_page(call: Call, file_key: int, number: int) -> HttpResponseBase:
    """Download one page of a PDF or picture as a JPEG with no metadata, counting from 1."""
    return script_page(call, file_key, number)
