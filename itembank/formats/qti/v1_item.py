"""One QTI 1.2 item, as Canvas, Common Cartridge or Respondus writes it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.gathering import Broken, number
from itembank.formats.qti import answers
from itembank.formats.qti.answers import Extras, Question, Rule
from itembank.formats.qti.content import is_for_candidates, material_html
from itembank.formats.qti.elements import Parts, name_of, parts_of, text_of
from itembank.formats.qti.v1_scoring import scoring_of
from itembank.formats.safe_xml import Element
from itembank.items import Choice, Item, ItemType
from itembank.markup import from_plain

TYPE_FIELDS = ("question_type", "cc_profile", "respondusapi_qtype")
POINTS_FIELDS = ("points_possible", "respondusapi_qpoints", "cc_weighting", "qmd_weighting")
RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
DECLARED = {
    ItemType.CHOICE: "multiple_choice_question multiple_answers_question cc.multiple_choice.v0p1 "
    "cc.multiple_response.v0p1 multipleChoice multipleResponse",
    ItemType.TRUE_FALSE: "true_false_question cc.true_false.v0p1 trueFalse",
    ItemType.SHORT_ANSWER: "short_answer_question cc.fib.v0p1 fillInBlank",
    ItemType.NUMERICAL: "numerical_question numerical",
    ItemType.ESSAY: "essay_question cc.essay.v0p1 essay",
}
EDITABLE = {kind: type for type, kinds in DECLARED.items() for kind in kinds.split()}
BEYOND_EDITING = ("varsubstring", "varinside", "var_extension", "calculated", "render_slider")


def fields_of(holders: Iterable[Element]) -> dict[str, str]:
    """The labelled values in `qtimetadata` elements."""
    return {
        text_of(field[0]): text_of(field[1])
        for holder in holders
        for field in holder
        if len(field) == 2
    }


def read_v1(element: Element) -> Question:
    parts = parts_of(element)
    if not parts["presentation"]:
        raise Broken(_("It has no <presentation>, which holds the question's text."))
    fields = fields_of(parts["qtimetadata"])
    responses = [response for name in RESPONSES for response in parts[name]]
    declared = next(filter(None, map(fields.get, TYPE_FIELDS)), "")
    kind = declared or (name_of(responses[0]) if responses else "text")
    rubrics = parts["rubric"] + parts["itemrubric"]
    item = Item(
        element.get("ident", "").strip(),
        ItemType.OTHER,
        material_html([*filter(is_for_candidates, rubrics), *parts["presentation"]]),
        element.get("title", ""),
    )
    rules: list[Rule] = []
    feedback, extras = "", Extras()
    may_edit = (not declared or declared in EDITABLE) and _is_simple(parts, responses)
    # A question that goes back out as it came may be scored in ways that are not read here.
    with suppress(*() if may_edit else (Broken,)):
        rules, feedback, extras = scoring_of(parts)
    item = replace(item, feedback=feedback, points=_points(fields, parts, rules))
    if not may_edit or answers.has_open_range(rules):
        return Question(replace(item, choices=_searchable(parts, rules)), kind, Extras())
    if parts["objectives"] or not all(map(is_for_candidates, rubrics)):
        extras.others.append(_("its notes for markers"))
    if parts["render_fib"] and any(t.get("case", "").lower() == "yes" for t in parts["varequal"]):
        extras.others.append(_("its case-sensitive marking"))
    return Question(_answered(item, EDITABLE.get(declared), responses[0], rules), kind, extras)


def _is_simple(parts: Parts, responses: list[Element]) -> bool:
    if len(responses) != 1 or any(parts[name] for name in BEYOND_EDITING):
        return False
    if name_of(responses[0]) == "response_lid":
        return bool(parts["render_choice"]) and _cardinality(responses[0]) != "ordered"
    return bool(parts["render_fib"]) and len(parts["response_label"]) <= 1


def _cardinality(response: Element) -> str:
    return response.get("rcardinality", "").lower()


def _answered(item: Item, declared: ItemType | None, response: Element, rules: list[Rule]) -> Item:
    multiple = False
    blank = response.find(".//{*}render_fib")
    if blank is None:
        labels = list(response.iter("{*}response_label"))
        options = {label.get("ident", "").strip(): _label(label) for label in labels}
        if len(options) < len(labels):
            raise Broken(_("Two of its choices have the same identifier."))
        multiple = _cardinality(response) == "multiple"
        true_false = None if declared is None else declared is ItemType.TRUE_FALSE
        choices = answers.option_choices(options, rules, multiple)
        type, choices = answers.typed_choices(choices, False if multiple else true_false)
    elif declared is ItemType.ESSAY or not (declared or rules):
        type, choices = ItemType.ESSAY, []
    elif _is_numerical(declared, response, blank):
        type, choices = ItemType.NUMERICAL, answers.number_choices(rules)
    else:
        type, choices = ItemType.SHORT_ANSWER, answers.text_choices(rules)
    return replace(item, type=type, choices=tuple(choices), multiple=multiple)


def _is_numerical(declared: ItemType | None, response: Element, blank: Element) -> bool:
    if declared:
        return declared is ItemType.NUMERICAL
    numeric = blank.get("fibtype", "").lower() in ("decimal", "integer", "scientific")
    return numeric or name_of(response) == "response_num"


def _label(label: Element) -> str:
    return material_html([label]) or from_plain(text_of(label))


def _searchable(parts: Parts, rules: list[Rule]) -> tuple[Choice, ...]:
    """The options of a question that cannot be edited, so that their words are found too."""
    right = {value for rule in rules if (rule.score or 0) > 0 for value in rule.values}
    credits: dict[str, bool] = {}
    for label in parts["response_label"]:
        if text := _label(label):
            credits[text] = credits.get(text) or label.get("ident") in right
    return tuple(Choice(text, float(credit)) for text, credit in credits.items())


def _points(fields: dict[str, str], parts: Parts, rules: list[Rule]) -> float:
    stated = [*map(fields.get, POINTS_FIELDS), *map(text_of, parts["qmd_absolutescore_max"])]
    if text := next(filter(None, stated), ""):
        return number(text, gettext_noop("The number of points"))
    most = next((each.get("maxvalue") for each in parts["decvar"]), None)
    points = number(most, gettext_noop("The highest score")) if most else answers.top_score(rules)
    # A score out of 100 is a percentage.
    return points if 0 < points != 100 else 1.0
