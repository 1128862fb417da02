"""Opening items for students' practice, and seeing how the class does."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import ngettext

from evenmark.admin.pages import faults_as_messages, find, page_of
from evenmark.admin.site import site
from evenmark.wording import paragraph
from itembank.admin.shell import bank_tab
from itembank.models import Bank, BankItem
from itembank.services.categories import category_tree
from itembank.services.drill_progress import (
    class_progress,
    most_missed,
    students_practising,
    subtopics,
)
from itembank.services.drills import forget_trial
from itembank.services.offering import current_offer
from itembank.services.opening import close_items, items_under, open_items, practicable

DRILL_ACTIONS = ("open", "close")


def asked_topic(data: QueryDict, name: str = "topic") -> int | None:
    """None for the whole bank. What is not an id gives 0, which no category has."""
    text = data.get(name, "")
    return (int(text) if text.isdecimal() and len(text) < 18 else 0) if text else None


@site.page("banks/<int:bank_id>/student-practice/", "bank_drills", "GET POST")
def drills_tab(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = find(request, Bank, bank_id)
    if "try" in request.POST:
        forget_trial(bank, request.user)
        return redirect("evenmark:drill", bank.pk)
    if request.method == "POST":
        with faults_as_messages(request):
            for action in request.POST.keys() & DRILL_ACTIONS:
                items = items_under(bank, asked_topic(request.POST, action))
                open_or_close(request, bank, items, action)
        return redirect(request.get_full_path())
    tree = category_tree(bank)
    progress = class_progress(bank, current_offer(bank), tree)
    topic = asked_topic(request.GET)
    topic = topic if topic in progress else None
    sizes = {key: each.items + each.answers for key, each in progress.items()}
    page, below = page_of(request, subtopics(tree, topic, sizes)), tree.children()
    return bank_tab(
        request,
        bank,
        "bank_drills",
        all=progress[None],
        whole=progress[topic],
        page=page,
        rows=[
            (progress[key], tree.nodes[key].name, not progress.keys().isdisjoint(below[key]))
            for key in page
        ],
        students=students_practising(bank),
        missed=most_missed(bank),
    )


def drill_state(item: BankItem) -> str:
    """For the item's own page. Empty for one that could not be opened."""
    if not hasattr(item, "opening"):
        return "closed" if practicable(item.bank).contains(item) else ""
    offer = current_offer(item.bank)
    if item.pk in offer.doubted:
        return "doubted"
    return "open" if item.pk in offer else "held" if item.pk in offer.held_back else "waiting"


def open_or_close(request: HttpRequest, bank: Bank, items: QuerySet[BankItem], action: str) -> None:
    """Do it, and say what was done and what was left closed."""
    if action == "close":
        count = close_items(bank, items, request.user)
        said = ngettext("Closed %(n)s item to practice.", "Closed %(n)s items to practice.", count)
        messages.success(request, said % {"n": f"{count:,}"})
        return
    opened = open_items(bank, items, request.user)
    said = ngettext(
        "Opened %(n)s item for practice.", "Opened %(n)s items for practice.", opened.count
    )
    drafts = ngettext(
        "%(n)s draft stays closed: approve it first.",
        "%(n)s drafts stay closed: approve them first.",
        opened.drafts,
    )
    unmarkable = ngettext(
        "%(n)s item stays closed because Evenmark cannot mark it, as with an essay.",
        "%(n)s items stay closed because Evenmark cannot mark them, as with essays.",
        opened.unmarkable,
    )
    left = [(drafts, opened.drafts), (unmarkable, opened.unmarkable)]
    sentences = [(said, opened.count), *(each for each in left if each[1])]
    level = messages.SUCCESS if opened.count else messages.WARNING
    messages.add_message(request, level, paragraph(text % {"n": f"{n:,}"} for text, n in sentences))
