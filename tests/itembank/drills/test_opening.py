from evenmark.models import AuditEntry, Role
from evenmark.services.audit import describe
from evenmark.services.courses import set_role
from itembank.items import Choice, Image, Item, ItemType
from itembank.models import Answer, BankItem, DrillTally
from itembank.services.items import set_state
from itembank.services.offering import current_offer
from tests import factories
from tests.drills import approve_and_open, ask, hold, number_of, open_bank, reply, student_in
from tests.factories import text_of, url


def offered(bank):
    return [bank.items.get(pk=pk).answer for pk in current_offer(bank).ids]


def test_nothing_is_open_or_even_named_until_the_instructor_opens_it(studying, course, instructor):
    bank = factories.imported_bank(course, instructor, "Why? {=So ~No}", name="Final 2031")
    set_state(bank, bank.items.all(), BankItem.State.APPROVED, instructor)
    assert "Final 2031" not in text_of(studying.get(url("desk")))
    assert studying.post(url("drill", bank)).status_code == 404
    approve_and_open(bank, instructor)
    assert "Final 2031" in text_of(studying.get(url("desk")))


def test_a_category_closes_and_opens_with_its_subcategories(teaching, bank):
    biology = bank.categories.get(name="Biology").pk
    teaching.post(url("bank_drills", bank), {"close": biology})
    assert offered(bank) == ["Newton"]
    teaching.post(url("bank_drills", bank), {"close": ""})
    teaching.post(url("bank_drills", bank), {"open": biology})
    assert offered(bank) == ["Chloroplast", "Nucleus"]
    last = describe(AuditEntry.objects.latest("pk"))
    assert last == "Opened items of “Revision” for students’ practice (2)"


def test_a_category_that_has_gone_does_not_stand_for_the_whole_bank(teaching, bank):
    for wrong in ("999999", "x"):
        page = teaching.post(url("bank_drills", bank), {"close": wrong}, follow=True)
        assert "That category no longer exists." in text_of(page)
    assert len(offered(bank)) == 3


def test_ticked_items_close_and_the_list_shows_which_are_open(teaching, bank):
    first, second, third = bank.items.all()
    teaching.post(url("bank", bank), {"action": "close", "item": [first.pk, second.pk]})
    teaching.post(url("item", second), {"action": "open"})
    assert list(teaching.get(url("bank", bank), {"drill": "open"}).context["page"]) == [
        second,
        third,
    ]


def test_a_later_import_into_an_open_category_stays_closed(bank, course, instructor):
    factories.imported_bank(course, instructor, "$CATEGORY: Physics\n\nPower? {=Watt}", bank=bank)
    set_state(bank, bank.items.all(), BankItem.State.APPROVED, instructor)
    assert offered(bank) == ["Chloroplast", "Nucleus", "Newton"]


def test_drafts_and_essays_stay_closed_and_the_instructor_is_told(teaching, course, instructor):
    bank = factories.imported_bank(course, instructor, "A? {=a}\n\nDiscuss. {}\n\nB? {=b}")
    set_state(bank, bank.items.exclude(answer="b"), BankItem.State.APPROVED, instructor)
    said = text_of(teaching.post(url("bank_drills", bank), {"open": ""}, follow=True))
    assert "Opened 1 item for practice. 1 draft stays closed: approve it first. 1 item" in said
    set_state(bank, bank.items.all(), BankItem.State.APPROVED, instructor)
    assert offered(bank) == ["a"]
    set_state(bank, bank.items.all(), BankItem.State.RETIRED, instructor)
    assert offered(bank) == []


def test_a_question_without_a_key_stays_closed_but_a_picture_is_a_key(course, instructor):
    survey = Item("", ItemType.CHOICE, "Enjoyed it?", choices=(Choice("Yes"), Choice("No")))
    options = Choice('<img src="images/a.png">', 1), Choice("None")
    drawn = Item("", ItemType.CHOICE, "Which?", choices=options, images=(Image("a.png", b"a"),))
    bank = open_bank(course, instructor, survey, drawn)
    assert [each.item.excerpt for each in bank.open_items.all()] == ["Which?"]


def test_a_rater_cannot_practise(client, bank, course, instructor):
    set_role(course, rater := factories.user("rae"), Role.RATER, instructor)
    client.force_login(rater)
    assert client.post(url("drill", bank)).status_code == 404


def test_an_instructors_trial_leaves_no_trace_and_starts_afresh(teaching, bank, instructor):
    turn = ask(bank, instructor)
    page = teaching.post(url("drill_turn", turn), {"option": number_of(turn, True)}, follow=True)
    assert "Your answers count for nothing." in text_of(page)
    assert (page.context["result"].verdict, Answer.objects.count()) == ("right", 0)
    assert not DrillTally.objects.exists()
    assert (
        teaching.post(url("bank_drills", bank), {"try": ""}, follow=True).context["whole"].tried
        == 0
    )


def test_the_instructor_sees_first_tries_by_topic_and_what_is_held_back(teaching, bank, course):
    physics = bank.categories.get(name="Physics").pk
    for at in range(5):
        student = student_in(course, f"student {at}")
        reply(ask(bank, student, physics), right=at < 2)
        reply(ask(bank, student, physics), right=True)
    factories.run_bank_jobs()
    hold(bank.items.first())
    said = text_of(teaching.get(url("bank_drills", bank)))
    assert "Held back for an exam 1 Students who have practised 5 First tries 5" in said
    assert "Biology 1 of 2 open · 1 held back No answers yet" in said
    assert "Physics 1 of 1 open 40% of 5 tries" in said
    assert "What is the unit of force? ✓ Newton 2 of 5" in said
