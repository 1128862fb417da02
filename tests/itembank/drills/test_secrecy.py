"""What must not reach a student: a key before the answer, and anything held for an exam."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from itembank.content import digest_of
from itembank.items import Choice, Image, Item, ItemType, Original
from itembank.models import Answer, BankIndex, BankItem, DuplicatePair
from itembank.services.analyses import Analyses
from itembank.services.holding import set_holding
from itembank.services.items import save_item
from itembank.services.offering import current_offer
from itembank.services.opening import close_items
from tests import factories
from tests.api.support import Caller
from tests.drills import approve_and_open, ask, hold, number_of, open_bank, reply, student_in
from tests.evenmark.admin.walking import all_of
from tests.factories import text_of, url
from tests.itembank.bank.support import edit, latest

SETTINGS = "<question><correctfeedback><text>hush well done</text></correctfeedback></question>"
TELLING = Item(
    id="hush",
    type=ItemType.CHOICE,
    name="hush",
    stem='Which is \\(x^2\\)? <img src="images/hush-1.png" alt="A graph"><!-- hush -->',
    choices=(
        Choice(
            '<img src="images/hush-2.png" alt="hush-2.png" title="hush" class="hush">', 1, "hush"
        ),
        Choice('<span id="hush">Neither graph</span>', 0, "hush"),
    ),
    feedback='hush <img src="images/hush-3.png">',
    tags=("hush",),
    images=tuple(Image(f"hush-{n}.png", f"picture {n}".encode()) for n in (1, 2, 3, 4)),
    extra={"note": "hush"},
    original=Original("moodle", "multichoice", SETTINGS),
)
TYPED = replace(TELLING, type=ItemType.SHORT_ANSWER, choices=(Choice("hush", 1),))
NUMBER = replace(TELLING, type=ItemType.NUMERICAL, choices=(Choice("7654.3", 1, "", 0.125),))


def add_reworded_copy(row, author):
    save_item(row.bank, None, replace(latest(row), stem=f"{row.excerpt}!"), 0, author)


def pictures(html):
    return re.findall(r'<img src="(/[^"]*/files/[^"]*)"', html)


@pytest.mark.parametrize("item", [TELLING, replace(TELLING, multiple=True), TYPED, NUMBER])
def test_nothing_of_the_key_comes_before_the_answer(studying, student, course, instructor, item):
    bank = open_bank(course, instructor, item)
    bank.items.update(category=bank.categories.create(name="hush"))
    turn, caller = ask(bank, student), Caller(student)
    page = studying.get(url("drill_turn", turn))
    said = all_of(
        page,
        studying.post(url("drill_turn", turn)),
        studying.get(url("drill_history", bank)),
        caller("next_study_question", bank),
        caller("read_study_question", turn),
        caller("list_study_answers", bank),
        *map(studying.get, pictures(page.text)),
    )
    secrets = ["hush", "7654", "0.125", "picture 3", digest_of(b"picture 1"), turn.salt]
    assert [each for each in secrets if each in said] == []
    assert ("<msup>" in page.text, 'alt="A graph"' in page.text) == (True, True)
    assert "hush" in text_of(studying.post(url("drill_turn", turn), {"give_up": ""}, follow=True))


def test_the_page_is_the_same_whichever_option_is_right(studying, student, course, instructor):
    pages = []
    for name, question in (("A", "Unit? {=Newton ~Joule}"), ("B", "Unit? {~Joule =Newton}")):
        bank = open_bank(course, instructor, question, name=name)
        turn = ask(bank, student)
        turn.order = [0, 1] if name == "A" else [1, 0]
        turn.save()
        pages.append(studying.get(url("drill_turn", turn)).text.partition('id="stem"')[2])
    assert pages[0].partition("</form>")[0] == pages[1].partition("</form>")[0] != ""


def test_a_key_that_is_first_in_the_bank_is_shown_anywhere(course, instructor):
    bank = open_bank(course, instructor, "Unit? {=Newton ~Joule ~Watt}")
    turns = [ask(bank, student_in(course, str(seed)), seed=seed) for seed in range(15)]
    assert Counter(number_of(turn, True) for turn in turns).keys() == {1, 2, 3}


def test_a_picture_in_the_feedback_is_served_only_after_the_answer(
    studying, student, course, instructor
):
    turn = ask(open_bank(course, instructor, TELLING), student)
    answered = studying.post(
        url("drill_turn", turn), {"option": number_of(turn, True)}, follow=True
    )
    assert "hush well done" in answered.text

    def served():
        files = map(studying.get, pictures(answered.text))
        return [each.getvalue() for each in files if each.status_code == 200]

    assert served() == [b"picture 1", b"picture 2", b"picture 3"]
    turn.save()  # Unanswered again, while the addresses are known.
    assert served() == [b"picture 1", b"picture 2"]
    studying.force_login(student_in(course, "classmate"))
    assert served() == []


@pytest.mark.parametrize("answered", [False, True])
def test_an_item_on_the_screen_goes_when_it_is_held_just_as_when_it_is_closed(
    studying, student, course, instructor, answered
):
    bank = open_bank(course, instructor, replace(TELLING, stem=f"Exam words {TELLING.stem}"))
    turn, caller = ask(bank, student), Caller(student)
    picture = pictures(studying.get(url("drill_turn", turn)).text)[0]
    if answered:
        reply(turn)

    def seen():
        return all_of(
            studying.get(url("drill_turn", turn)),
            studying.post(url("drill_turn", turn), {"give_up": ""}, follow=True),
            studying.post(url("drill", bank), follow=True),
            studying.get(url("drill_history", bank)),
            caller("read_study_question", turn),
            caller("answer_study_question", turn, gives_up=True),
            caller("list_study_answers", bank),
            caller("list_study_topics", bank),
        )

    assembly = hold(turn.item)
    held = seen()
    assert ("exam words" in held, "hush" in held) == (False, False)
    assert (studying.get(picture).status_code, Answer.objects.count()) == (404, answered)
    factories.run_bank_jobs()
    set_holding(assembly, False, instructor)
    assert "Exam words" in studying.get(url("drill_turn", turn)).text
    close_items(bank, bank.items.all(), instructor)
    undated = re.compile(r"'expires': '[^']*'")
    assert undated.sub("", seen()) == undated.sub("", held)


def test_copies_of_a_held_item_are_held_back_through_others_and_across_banks(
    bank, course, instructor
):
    factories.run_bank_jobs()
    first, second, third = bank.items.all()
    renamed = "::Another name::What is the unit of force? {=Newton ~Pascal}"
    other = open_bank(course, instructor, renamed, "Unit of power? {=Watt}", name="Other")
    factories.run_bank_jobs()
    hold(third)
    assert current_offer(other).ids.tolist() == [other.items.last().pk]
    assert current_offer(bank).ids.tolist() == [first.pk, second.pk]
    DuplicatePair.objects.create(first=first, second=second, similarity=0.9)
    DuplicatePair.objects.create(first=second, second=third, similarity=0.9, dismissed=True)
    BankItem.objects.filter(pk=second.pk).update(state=BankItem.State.RETIRED)
    BankIndex.objects.update(stamp="after the pairs")
    assert current_offer(bank).ids.tolist() == []


def test_a_copy_stays_held_back_when_the_exams_item_is_edited(course, instructor):
    exam, revision = (open_bank(course, instructor, "Force? {=N}", name=name) for name in "AB")
    hold(exam.items.get())
    edit(exam.items.get(), instructor, stem="The unit of force?")
    assert list(current_offer(revision).held_back) == [revision.items.get().pk]


def test_a_reworded_copy_is_not_given_while_it_waits_to_be_indexed(bank, course, instructor):
    factories.run_bank_jobs()
    hold(bank.items.first())
    add_reworded_copy(bank.items.first(), instructor)
    factories.imported_bank(course, instructor, "Power? {=Watt}", bank=bank)
    approve_and_open(bank, instructor)

    def offered():
        return [bank.items.get(pk=pk).answer for pk in current_offer(bank).ids]

    assert offered() == ["Nucleus", "Newton"]
    factories.run_bank_jobs()
    assert offered() == ["Nucleus", "Newton", "Watt"]


def test_an_open_item_that_is_edited_into_a_copy_waits_to_be_indexed(bank, instructor):
    factories.run_bank_jobs()
    held, edited, other = bank.items.all()
    hold(held)
    edit(edited, instructor, stem=f"{held.excerpt}!", choices=latest(held).choices)
    assert current_offer(bank).ids.tolist() == [other.pk]


def test_a_copy_that_another_job_has_read_still_waits_for_the_index(bank, instructor):
    factories.run_bank_jobs()
    hold(bank.items.first())
    add_reworded_copy(bank.items.first(), instructor)
    approve_and_open(bank, instructor)
    Analyses(bank, lambda now: None).save()
    assert bank.items.last().pk in current_offer(bank).held_back
