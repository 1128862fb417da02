"""Where a student chooses what to practise, and sees their progress and earlier answers."""

from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from evenmark.admin.pages import faults_as_messages, page_of
from evenmark.admin.site import site
from evenmark.models import Membership, Role
from evenmark.rendering import render_to_string
from itembank.admin.drills import asked_topic
from itembank.markup import plain_text
from itembank.models import DrillTurn, ItemVersion
from itembank.services.categories import category_tree
from itembank.services.drill_progress import FEWEST_ANSWERS, OwnProgress, own_history, subtopics
from itembank.services.drills import drill_banks, is_trial, next_turn
from itembank.services.items import EXCERPT_LENGTH
from itembank.services.offering import current_offer


@site.panel(Membership)
def drills_panel(request: HttpRequest, membership: Membership) -> str:
    if membership.role != Role.STUDENT:
        return ""
    banks = list(drill_banks(request.user).filter(course=membership.course_id))
    return render_to_string("itembank/desk/panel.html", {"banks": banks}, request) if banks else ""


@site.desk_page("study/<int:bank_id>/", "drill", "GET POST")
def topics_page(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = get_object_or_404(drill_banks(request.user), pk=bank_id)
    if request.method == "POST":
        with faults_as_messages(request):
            return redirect(next_turn(bank, request.user, asked_topic(request.POST)))
        return redirect("evenmark:drill", bank.pk)
    tree = category_tree(bank)
    own = OwnProgress(bank, request.user, current_offer(bank), tree)
    topic = asked_topic(request.GET)
    topic = topic if own.counts[topic] else None
    page = page_of(request, subtopics(tree, topic, own.counts))
    below = tree.children()
    return site.render(
        request,
        "itembank/desk/topics.html",
        _("Practice questions"),
        bank=bank,
        is_trial=is_trial(bank, request.user),
        whole=own.of(topic),
        page=page,
        rows=[
            (own.of(key), tree.nodes[key].name, any(own.counts[each] for each in below[key]))
            for key in page
        ],
        fewest=FEWEST_ANSWERS,
    )


@site.desk_page("study/<int:bank_id>/answers/", "drill_history")
def history_page(request: HttpRequest, bank_id: int) -> HttpResponse:
    bank = get_object_or_404(drill_banks(request.user), pk=bank_id)
    page = page_of(request, own_history(bank, request.user, current_offer(bank)))
    # The version that was given: the student may have seen no later one.
    version = ItemVersion.objects.filter(item=OuterRef("item"), number=OuterRef("version"))
    content = Subquery(version.values("content"))
    turns = DrillTurn.objects.filter(pk__in=list(page)).annotate(content=content)
    return site.render(
        request,
        "itembank/desk/history.html",
        _("Your answers"),
        bank=bank,
        is_trial=is_trial(bank, request.user),
        page=page,
        turns=[
            (turn, Truncator(plain_text(turn.content["stem"])).chars(EXCERPT_LENGTH))
            for turn in turns.order_by("-answered_at", "-pk")
        ],
    )
