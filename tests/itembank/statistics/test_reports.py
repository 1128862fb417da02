"""Moodle's and Canvas's reports. The students are made up."""

from datetime import datetime

import pytest

from itembank.formats.results.cells import Marked
from tests import factories
from tests.itembank.statistics.support import credits_of, faults_of, plan

ENGLISH = "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/10.00"
JAPANESE = "姓,名,メールアドレス,状態,開始日時,受験完了,所要時間,評点/10.00"
GERMAN = 'Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet,Dauer,"Bewertung/10,00"'
CELL = "Which organelle carries out photosynthesis?"


def attempt(name, cells, started="3 March 2025  9:05 AM", total="5.00"):
    return f"{name},Kim,{name}@example.org,Finished,{started},{started},5 mins,{total},{cells}\n"


@pytest.mark.parametrize(
    ("headings", "average", "early", "late"),
    [
        (ENGLISH, "Overall average", "3 March 2025  11:05 AM", "3 March 2025  1:05 PM"),
        (JAPANESE, "全平均", "2025年 3月 3日 11:05", "2025年 03月 3日 13:05"),
        (GERMAN, "Gesamtdurchschnitt", "2025-03-03 11:05", "2025-03-03 13:05"),
    ],
)
def test_grades_count_first_finished_attempts_only(bank, headings, average, early, late):
    report = (
        f'{headings},Q. 1 /2.50,"Q. 2 /7,50",Q. 3 /0.00\n'
        + attempt("ann", "2.50,7.50,-", late)
        + attempt("ann", '0.00,"3,75",-', early)
        + attempt("bo", "2.50,-,-", late)
        + attempt("cy", "2.50,-,-", late, total="-")
        + attempt("di", "-0.83,7.50,-", late, total="Not yet graded")
        + f"{average},,,,,,,5.00,1.25,5.00,-\n"
    )
    made = plan(bank, report, items={1: "cell", 2: "metals"})
    assert credits_of(made) == {"cell": [0, 1, 0], "metals": [0.5, 1]}
    results = made.results
    assert (results.layout, len(made.matches)) == ("moodle_grades", 2)
    assert (results.later_attempts, results.unfinished) == (1, 1)
    assert results.taken_at == datetime(2025, 3, 3, 11, 5)


def test_an_essay_that_awaits_marking_is_no_answer_yet(bank):
    rows = attempt("ann", "Requires grading") + attempt("bo", "Requires grading")
    made = plan(bank, f"{ENGLISH},Q. 1 /1.00\n{rows}{attempt('cy', '1.00')}", items={1: "unit"})
    assert credits_of(made) == {"unit": [1]}


@pytest.mark.parametrize(
    ("headings", "parts"),
    [
        (ENGLISH, ("Question", "Response", "Right answer")),
        (JAPANESE, ("問題", "解答", "正解")),
        (GERMAN, ("Frage", "Antwort", "Richtige Antwort")),
    ],
)
def test_responses_follow_random_questions_and_shuffled_options(bank, headings, parts):
    cell = f'"{CELL}\n: %s",%s,Chloroplast'
    gas = '"Which gas do plants give off?: Argon; Oxygen; Carbon dioxide, mostly","%s",Oxygen'
    metals = 'Which are metals?: Neon; Iron; Tin,"%s","Iron; Tin, white"'
    cells = [
        (cell % ("Nucleus\n; Vacuole\n; Chloroplast", "Chloroplast"), gas % "Argon"),
        (gas % "Carbon dioxide, mostly", cell % ("Chloroplast\n; Nucleus\n; Vacuole", "Vacuole")),
        (gas % "Oxygen", cell % ("Vacuole\n; Nucleus\n; Chloroplast", "-")),
    ]
    ticks = ["Tin, white\n; Iron", "Iron", "Neon"]
    report = f"{headings},{','.join(f'{part} {n}' for n in (1, 2, 3) for part in parts)}\n"
    for n, (pair, ticked) in enumerate(zip(cells, ticks, strict=True)):
        report += attempt(f"s{n}", ",".join([*pair, metals % ticked]))
    made = plan(bank, report)
    assert credits_of(made) == {"cell": [1, 0], "gas": [0, 0, 1], "metals": [1, 0.5, 0]}
    assert [marked.chosen for _row, marked in made.matches[1].answers] == [(2,), (0,), (1,)]
    assert len(made.matches) == 3


def test_responses_without_question_text_are_matched_by_their_options(bank):
    rows = attempt("ann", "Nucleus,True") + attempt("bo", "CHLOROPLAST,False")
    made = plan(bank, f"{ENGLISH},Response 1,Response 2\n{rows}")
    assert (credits_of(made), faults_of(made)) == ({"cell": [0, 1]}, {"Response 2": "no_item"})


def test_items_with_one_stem_are_told_apart_by_their_options(course, instructor):
    questions = "// [id:a]\nWhich is true? {=Cats purr ~Cats bark}\n\n"
    bank = factories.imported_bank(
        course, instructor, questions + "// [id:b]\nWhich is true? {=Dogs bark ~Dogs purr}"
    )
    row = attempt("ann", "Which is true?: Dogs purr; Dogs bark,Dogs purr")
    assert credits_of(plan(bank, f"{ENGLISH},Question 1,Response 1\n{row}")) == {"b": [0]}


CANVAS = f"""name,id,sis_id,section,section_id,section_sis_id,submitted,attempt,\
71: {CELL},2.0,72: Which are metals?,1.0,73: What is the unit of force?,1.0,74: Read this.,0.0,\
n correct,n incorrect,score
Ann Lee,11,,A,5,,2025-03-04 10:00:00 UTC,2,Chloroplast,2.0,Iron,0.5,newton,1.0,,0,2,1,3.5
Ann Lee,11,,A,5,,2025-03-03 10:00:00 UTC,1,Nucleus,0.0,"Iron,Tin\\, white",1.0,N,1.0,,0,2,1,2
Ann Lee,12,,A,5,,2025-03-03 09:00:00 UTC,1,,0.0,,,joule,0.0,,0,0,2,0
Bo Ito,13,,A,5,,2025-03-03 08:00:00 UTC,1,Vacuole,2.0,Iron,0.5,newton,1.0,,0,2,1,3.5
"""


def test_canvas_gives_first_attempts_with_their_choices(bank):
    made = plan(bank, CANVAS)
    cell, metals, unit = ([marked for _row, marked in each.answers] for each in made.matches)
    assert cell == [Marked(0, (0,)), Marked(0), Marked(0, (2,))]
    assert metals == [Marked(1, (0, 1)), Marked(0.5, (0,))]
    assert unit == [Marked(1, typed="N"), Marked(0, typed="joule"), Marked(1, typed="newton")]
    assert (made.student_count, made.results.later_attempts) == (3, 1)
    assert [each.differing for each in made.matches] == [1, 0, 0]


def test_canvas_is_read_whatever_the_language_of_its_headings(bank):
    ours = "name,id,sis_id,section,section_id,section_sis_id,submitted,attempt"
    theirs = "nom,identifiant,sis,groupe,groupe 2,groupe 3,envoyé,tentative"
    assert plan(bank, CANVAS.replace(ours, theirs)).digest == plan(bank, CANVAS).digest
