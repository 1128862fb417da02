import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment.models import Exam, Upload
from tests import factories
from tests.factories import HEADER, MARKS, RUBRIC, marks_of, text_of, url


@pytest.fixture
def send(teaching, course):
    """Uploads the named files, and returns the page that follows."""

    def send(exam=None, rubric=None, encoding="utf-8", **files):
        data = {
            "marks": [SimpleUploadedFile(f"{k}.csv", v.encode(encoding)) for k, v in files.items()]
        }
        if rubric:
            data["rubric"] = SimpleUploadedFile("rubric.csv", rubric.encode())
        address = url("upload_more", exam) if exam else url("upload", course)
        return teaching.post(address, data, follow=True)

    return send


def press_import(preview, **fields):
    data = preview.context["form"].initial | fields
    return preview.client.post(preview.request["PATH_INFO"], data, follow=True)


def answer(preview, **fields):
    return preview.client.post(url("reading", preview.context["upload"]), fields, follow=True)


def test_preview_imports_nothing_until_asked(send):
    preview = send(essay=MARKS)
    assert "Marks 7 Examinees 3 Raters 2 Criteria 2" in text_of(preview)
    assert not Exam.objects.exists()
    assert "Examinees 3 Raters 2 Markings 4" in text_of(press_import(preview))
    assert Exam.objects.get().name == "essay"


def test_pressing_import_twice_leads_to_the_one_exam(send):
    preview = send(essay=MARKS)
    places = [press_import(preview).redirect_chain for _ in range(2)]
    assert places == [[(url("exam", Exam.objects.get()), 302)]] * 2


def test_each_rater_may_have_a_file(send):
    files = {"Hart": "student,Content,Style\nA,1,2\n", "Kim": "student,Content,Style\nA,3,4\n"}
    press_import(send(**files), name="Essay")
    assert marks_of(Exam.objects.get()) == {
        ("A", "Hart"): {"Content": 1, "Style": 2},
        ("A", "Kim"): {"Content": 3, "Style": 4},
    }


def test_faults_are_listed_with_their_rows_and_cannot_be_imported(send):
    preview = send(essay=HEADER + "A,R,3,2\nB,R,9,2\nC,R,1,7\n", rubric=RUBRIC)
    assert [fault.split(",")[1].split(":")[0] for fault in preview.context["faults"]] == [
        " row 3",
        " row 4",
    ]
    assert [text for text, _ in preview.context["samples"][0].rows[2]][:2] == ["Row 3", "B"]
    preview.client.post(preview.request["PATH_INFO"], {"name": "Essay"})
    assert not Exam.objects.exists()


def test_ambiguous_file_is_asked_about_and_the_answer_settles_it(send):
    preview = send(essay="student,Alpha,Beta\nA,1,2\nB,2,3\nC,3,3\n")
    assert (preview.context["question"].field, "A 1 2" in text_of(preview)) == ("layout", True)
    press_import(answer(preview, layout="raters-as-columns"))
    assert [rater.code for rater in Exam.objects.get().raters.order_by("code")] == ["Alpha", "Beta"]


def test_encoding_can_be_chosen(send):
    preview = send(essay=HEADER + "Иван,Hart,1,2\nОля,Hart,2,1\n", encoding="cp1251")
    assert "Иван" not in text_of(preview)
    press_import(answer(preview, encoding="cp1251"))
    assert marks_of(Exam.objects.get()).keys() == {("Иван", "Hart"), ("Оля", "Hart")}


@pytest.mark.parametrize(
    "how",
    [
        {"roles": "Style=ignored"},
        *({"heading": h, "role": "ignored"} for h in ("Style", "Sty\0le")),
    ],
)
def test_column_can_be_left_out_and_the_answer_forgotten(send, how):
    changed = answer(send(essay=MARKS), **how)
    assert "Criteria 1" in text_of(changed)
    assert "Criteria 2" in text_of(answer(changed, forget=""))


def test_answer_that_is_no_choice_is_refused(send):
    assert "is no choice for layout" in text_of(answer(send(essay=MARKS), layout="sideways"))


def test_preview_outdated_in_another_tab_is_not_imported(send):
    preview = send(essay=MARKS)
    answer(preview, roles="Style=ignored")
    assert "Something changed after that preview" in text_of(press_import(preview))
    assert not Exam.objects.exists()


def test_import_does_not_overlook_a_column_changed_beside_it(send):
    again = press_import(send(essay=MARKS), roles="Style=ignored")
    assert ("Criteria 1" in text_of(again), Exam.objects.exists()) == (True, False)
    press_import(again, encoding="", layout="", parts="", heading="", role="ignored", roles="")
    assert marks_of(Exam.objects.get())["Bo", "Hart"] == {"Content": 1}


def test_rubric_alone_can_be_added_to_an_exam_but_cannot_start_one(send, exam):
    assert "Choose a file of marks." in text_of(send(rubric=RUBRIC))
    assert "Choose a file of marks." in text_of(send(exam))
    before = marks_of(exam)
    preview = send(exam, RUBRIC)
    assert "Content 0, 1, 2, 3, 4, 5 2" in text_of(preview)
    press_import(preview)
    assert list(exam.rubrics.get().criteria.values_list("maximum", "weight")) == [(5, 2), (4, 1)]
    assert marks_of(exam) == before


def test_replaced_marks_are_shown_and_need_a_tick(send, exam):
    preview = send(exam, more=HEADER + "007,Kim,3,4\n")
    assert "007 Kim Content 4 3" in text_of(preview)
    press_import(preview)
    assert marks_of(exam)["007", "Kim"]["Content"] == 4
    press_import(preview, consent="on")
    assert marks_of(exam)["007", "Kim"]["Content"] == 3


def test_repeated_file_has_nothing_to_import(send, exam):
    assert "nothing to import" in text_of(send(exam, again=MARKS))


def test_empty_file_is_named(send):
    assert send(essay="").context["faults"] == ["essay.csv is empty."]


def test_no_file_is_asked_for(send):
    assert "Choose a file of marks." in text_of(send())


def test_upload_past_the_limit_is_refused_and_not_kept(send, settings):
    settings.EVENMARK = {"MAX_UPLOAD_MEGABYTES": 0.001}
    assert "can hold 0.001 MB at most" in text_of(send(essay=MARKS * 20))
    assert not Upload.objects.exists()


def test_waiting_upload_can_be_found_and_discarded_but_an_imported_one_stays(teaching, exam):
    waiting = factories.uploaded(exam.course, None, MARKS, file="late.csv")
    assert "not imported late.csv" in text_of(teaching.get(url("course", exam.course)))
    for upload in (waiting, exam.uploads.get()):
        teaching.post(url("discard", upload))
    assert [str(upload) for upload in Upload.objects.all()] == ["essay.csv"]


def test_users_text_stays_text(send, exam, teaching):
    tag = "<img src=x>"
    preview = send(exam, more=f"examinee,rater,{tag}\n{tag}1,{tag}2,1\n{tag}3,{tag}2,2\n")
    press_import(preview, consent="on")
    pages = [preview, teaching.get(url("marks", exam))]
    assert [(tag in text_of(page), tag in page.text) for page in pages] == [(True, False)] * 2
    assert tag not in teaching.get(url("rubric", exam.rubrics.get())).text
