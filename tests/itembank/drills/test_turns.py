from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from itembank.items import Choice
from itembank.models import Answer, DrillTurn
from itembank.services.drills import AlreadyAnswered, Given, answer_turn
from tests import factories
from tests.drills import ask, number_of, open_bank, reply, student_in
from tests.factories import text_of, url
from tests.itembank.bank.support import edit
from tests.live import PATIENCE

PAIRS = (
    "Which organelle carries out photosynthesis in a leaf? {=Chloroplast ~Nucleus}",
    "Photosynthesis takes place in which organelle of plant cells? {=The chloroplast ~The wall}",
    "What is the SI unit of electrical resistance? {=Ohm ~Volt}",
    "Electrical resistance of a wire is measured in what unit? {=The ohm ~The watt}",
    "Which planet is nearest to the Sun? {=Mercury ~Mars}",
    "The planet with the orbit closest to the Sun is called what? {=Planet Mercury ~Venus}",
)


def send(client, turn, **fields):
    return text_of(client.post(url("drill_turn", turn), fields, follow=True))


def test_an_answer_shows_the_verdict_the_key_and_the_feedback(
    studying, student, course, instructor
):
    bank = open_bank(course, instructor, "Unit? {=Newton#Yes. ~Joule#That is energy. ####F is ma.}")
    turn = ask(bank, student)
    said = send(studying, turn, option=number_of(turn, False))
    assert "Joule That is energy. Your answer" in said
    assert "Newton Yes. Right answer" in said
    assert "Not right F is ma." in said
    assert list(Answer.objects.values_list("credit", "chosen")) == [(0, "1")]


def test_several_options_earn_part_of_the_credit(studying, student, course, instructor):
    turn = ask(open_bank(course, instructor, "Metals? {~%50%Tin ~%50%Iron ~%-50%Neon}"), student)
    assert "Partly right 50%" in send(studying, turn, option=number_of(turn, True))


def test_true_comes_before_false(studying, student, course, instructor):
    turn = ask(open_bank(course, instructor, "Ice sinks. {F}"), student)
    assert "True ✓ False Your answer: right" in send(studying, turn, option=2)


def test_what_is_not_a_number_can_be_corrected(studying, student, course, instructor):
    turn = ask(open_bank(course, instructor, "Pi? {#3.14:0.01}"), student)
    page = studying.post(url("drill_turn", turn), {"text": "<three>"})
    assert ("Type a number" in page.text, 'value="&lt;three&gt;"' in page.text) == (True, True)
    assert "Right Your answer ３.１５ Right answer 3.14 ± 0.01" in send(
        studying, turn, text="３.１５\0"
    )
    assert list(Answer.objects.values_list("credit", "typed")) == [(1, "３.１５")]


@pytest.mark.parametrize("option", [[], ["0"], ["4"], ["x"], ["9" * 5000], ["1", "2"]])
def test_a_choice_that_was_not_offered_is_no_answer(studying, student, bank, option):
    send(studying, ask(bank, student), option=option)
    assert DrillTurn.objects.get().answered_at is None


def test_giving_up_shows_the_answer_and_counts_as_a_miss(studying, student, course, instructor):
    turn = ask(open_bank(course, instructor, "Organelle? {=*chloroplast*}"), student)
    assert "Not answered Right answer …chloroplast…" in send(studying, turn, give_up="", text="ch")
    assert Answer.objects.get().credit == 0


def test_the_first_answer_stands(studying, student, bank):
    turn = ask(bank, student)
    wrong, right = number_of(turn, False), number_of(turn, True)
    send(studying, turn, option=wrong)
    assert "already" not in send(studying, turn, option=wrong)
    assert "Your first answer stands." in send(studying, turn, option=right)
    with pytest.raises(AlreadyAnswered):  # As from a request that read the turn before the first.
        answer_turn(turn, Given([right]))
    assert (DrillTurn.objects.get().credit, bank.drill_tallies.get().answers) == (0, 1)


@pytest.mark.django_db(transaction=True)
def test_requests_that_arrive_together_make_one_question_and_one_answer(student, bank):
    start = Barrier(4, timeout=PATIENCE)

    def ask_and_answer(seed):
        try:
            start.wait()
            turn = ask(bank, student, seed=seed)
            start.wait()
            with suppress(AlreadyAnswered):
                return reply(turn).pk
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        taken = list(filter(None, pool.map(ask_and_answer, range(4))))
    assert taken == [DrillTurn.objects.get().pk]
    assert (Answer.objects.count(), bank.drill_tallies.get().answers) == (1, 1)


def test_asking_again_skips_no_question_and_each_topic_keeps_its_own(student, bank):
    biology, physics = (bank.categories.get(name=name).pk for name in ("Biology", "Physics"))
    one, other = ask(bank, student, biology), ask(bank, student, physics)
    assert [ask(bank, student, each, seed=5) for each in (biology, physics)] == [one, other]
    assert (one.item.category.name, other.item.answer) == ("Cells", "Newton")
    assert ask(bank, student).item not in (one.item, other.item)


def test_an_item_edited_meanwhile_is_asked_afresh(studying, student, bank, instructor):
    turn = ask(bank, student)
    edit(turn.item, instructor, choices=(Choice("Old"), Choice("New", 1)))
    assert "The instructor has changed this question" in send(studying, turn, option=1)
    assert not Answer.objects.exists()
    again = reply(ask(bank, student, seed=3))
    assert (again.item, again.version, again.credit) == (turn.item, 2, 1)


def test_an_answered_question_stays_as_it_was_asked(studying, student, bank, instructor):
    turn = reply(ask(bank, student))
    stem = turn.item.excerpt
    edit(turn.item, instructor, stem="Rewritten")
    for page in (url("drill_turn", turn), url("drill_history", bank)):
        said = text_of(studying.get(page))
        assert (stem in said, "Rewritten" in said) == (True, False)


def test_a_miss_leads_to_the_other_item_on_its_knowledge(course, instructor):
    bank = open_bank(course, instructor, *PAIRS)
    factories.run_bank_jobs()
    ids = [item.pk for item in bank.items.all()]
    for seed in range(4):
        student = student_in(course, f"student {seed}")
        missed = reply(ask(bank, student, seed=seed), right=False)
        after = ask(bank, student)
        assert (after.item_id, after.reason) == (
            ids[ids.index(missed.item_id) ^ 1],
            "same_knowledge",
        )
        reply(after)
        assert ask(bank, student).reason == "new"


def test_a_copy_of_a_missed_item_is_not_another_item(student, course, instructor):
    bank = open_bank(course, instructor, PAIRS[0], PAIRS[0], PAIRS[2], PAIRS[2])
    factories.run_bank_jobs()
    missed = reply(ask(bank, student), right=False)
    assert ask(bank, student).item.answer != missed.item.answer


def test_progress_says_nothing_until_there_are_five_answers(studying, student, course, instructor):
    questions = (f"Question {at}? {{=yes ~no}}" for at in range(40))
    bank = open_bank(course, instructor, "$CATEGORY: Sums", *questions)
    standings = []
    for at in range(25):
        reply(ask(bank, student), right=at != 0)
        if at in (3, 4, 24):
            (progress, *_), *_ = studying.get(url("drill", bank)).context["rows"]
            standings.append((progress.tried, progress.to_revisit, progress.standing))
    assert standings == [(4, 1, "too_few"), (5, 1, "unclear"), (24, 0, "good")]


def test_query_counts_do_not_grow_with_items_topics_or_answers(client, student, course, instructor):
    def counts(size):
        questions = (f"$CATEGORY: T{at}\n\nQ{size} {at}? {{=yes ~no}}" for at in range(size))
        bank = open_bank(course, instructor, *questions, name=str(size))
        for _ in range(size - 1):
            turn = reply(ask(bank, student))
        found = []
        for user, method, page in (
            (student, client.get, url("desk")),
            (student, client.get, url("drill", bank)),
            (student, client.post, url("drill", bank)),
            (student, client.get, url("drill_turn", turn)),
            (student, client.get, url("drill_history", bank)),
            (instructor, client.get, url("bank_drills", bank)),
            (instructor, client.get, url("bank", bank)),
        ):
            client.force_login(user)
            with CaptureQueriesContext(connection) as queries:
                assert method(page).status_code < 400
            found.append(len(queries))
        return found

    assert counts(3) == counts(12)


def test_a_follow_up_to_a_miss_stays_out_of_the_items_statistics(student, course, instructor):
    bank = open_bank(course, instructor, *PAIRS)
    factories.run_bank_jobs()
    missed, follow_up = (reply(ask(bank, student), right) for right in (False, True))
    assert (follow_up.reason, bank.drill_tallies.count()) == ("same_knowledge", 2)
    assert Answer.objects.get().item == missed.item
