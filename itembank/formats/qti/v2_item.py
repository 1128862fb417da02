"""One QTI 2.x or 3.0 item. The versions differ in spelling, which `elements` hides."""

import re
from dataclasses import replace

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.gathering import Broken, number, quoted
from itembank.formats.qti import answers
from itembank.formats.qti.answers import Extras, Question
from itembank.formats.qti.content import OPTIONS, is_for_candidates, xhtml
from itembank.formats.qti.elements import Parts, attribute, name_of, parts_of, text_of
from itembank.formats.qti.v2_scoring import scoring_of
from itembank.formats.safe_xml import Element
from itembank.items import Choice, Item, ItemType

EDITABLE = ("choiceInteraction", "textEntryInteraction", "extendedTextInteraction")
BEYOND_EDITING = ("templateDeclaration", "patternMatch", "substring", "customOperator")
VERSIONS = ("qti20", "qti21", "qti22", "qti30")


def version_of(element: Element) -> str:
    """One of `VERSIONS`."""
    if "qti-" in str(element.tag).rpartition("}")[2]:
        return "qti30"
    found = re.search("v2p([02])", str(element.tag))
    return f"qti2{found[1] if found else 1}"


def read_v2(element: Element) -> Question:
    parts = parts_of(element)
    if not parts["itemBody"]:
        raise Broken(_("It has no item body, which holds the question's text."))
    interactions = [each for name in list(parts) if _is_interaction(name) for each in parts[name]]
    kind = str(interactions[0].tag).rpartition("}")[2] if interactions else "text"
    item = Item(
        attribute(element, "identifier"),
        ItemType.OTHER,
        xhtml(parts["itemBody"][0]),
        element.get("title", ""),
        points=_points(parts),
    )
    is_simple = (
        len(interactions) == 1
        and name_of(interactions[0]) in EDITABLE
        and attribute(element, "adaptive") != "true"
        and not any(parts[name] for name in BEYOND_EDITING)
    )
    if is_simple and (editable := _editable(item, parts, interactions[0])):
        return Question(editable[0], kind, editable[1])
    return Question(replace(item, choices=_searchable(parts)), kind, Extras())


def _is_interaction(name: str) -> bool:
    return name.endswith("Interaction")


def _editable(item: Item, parts: Parts, interaction: Element) -> tuple[Item, Extras] | None:
    wanted = attribute(interaction, "responseIdentifier")
    declarations = {attribute(each, "identifier"): each for each in parts["responseDeclaration"]}
    if wanted not in declarations:
        raise Broken(_("Its response, %(wanted)s, is not declared.") % {"wanted": quoted(wanted)})
    response = declarations[wanted]
    options = {attribute(each, "identifier"): xhtml(each) for each in parts["simpleChoice"]}
    if len(options) < len(parts["simpleChoice"]):
        raise Broken(_("Two of its choices have the same identifier."))
    multiple = attribute(response, "cardinality") != "single"
    is_essay = name_of(interaction) == "extendedTextInteraction"
    rules, feedback, extras = scoring_of(parts, response, list(options))
    if name_of(interaction) == "choiceInteraction":
        multiple = multiple and attribute(interaction, "maxChoices") != "1"
        choices = answers.option_choices(options, rules, multiple)
        type, choices = answers.typed_choices(choices, False if multiple else None)
    elif multiple or answers.has_open_range(rules):
        return None
    elif is_essay:
        type, choices = ItemType.ESSAY, []
    elif attribute(response, "baseType") in ("float", "integer"):
        type, choices = ItemType.NUMERICAL, answers.number_choices(rules)
    else:
        type, choices = ItemType.SHORT_ANSWER, answers.text_choices(rules)
    if not choices and name_of(interaction) == "textEntryInteraction":
        return None
    if not all(map(is_for_candidates, parts["rubricBlock"])) or (is_essay and rules):
        extras.others.append(_("its notes for markers"))
    if parts["apipAccessibility"] or parts["catalogInfo"]:
        extras.others.append(_("its accessibility aids"))
    tests = parts["mapEntry"] + parts["stringMatch"]
    if type is ItemType.SHORT_ANSWER and any(_minds_case(test) for test in tests):
        extras.others.append(_("its case-sensitive marking"))
    answered = replace(item, type=type, choices=tuple(choices), multiple=multiple)
    return replace(answered, feedback=feedback), extras


def _minds_case(test: Element) -> bool:
    return attribute(test, "caseSensitive") == "true"


def _searchable(parts: Parts) -> tuple[Choice, ...]:
    """The options of a question that cannot be edited, so that their words are found too."""
    values = [text_of(value) for each in parts["correctResponse"] for value in each]
    right = {identifier for value in values for identifier in value.split()}
    return tuple(
        Choice(xhtml(option), float(attribute(option, "identifier") in right))
        for name in OPTIONS
        for option in parts[name]
    )


def _points(parts: Parts) -> float:
    outcomes = {attribute(each, "identifier").upper(): each for each in parts["outcomeDeclaration"]}
    stated: list[str] = []
    if "MAXSCORE" in outcomes:
        stated += map(text_of, parts_of(outcomes["MAXSCORE"])["value"])
    if "SCORE" in outcomes:
        stated.append(attribute(outcomes["SCORE"], "normalMaximum"))
    if len(parts["mapping"]) == 1:
        stated.append(attribute(parts["mapping"][0], "upperBound"))
    if text := next(filter(None, stated), ""):
        return number(text, gettext_noop("The number of points"))
    return sum(map(_most_mapped, parts["responseDeclaration"])) or 1.0


def _most_mapped(response: Element) -> float:
    entries = parts_of(response)["mapEntry"]
    gains = [
        max(number(attribute(entry, "mappedValue"), gettext_noop("The score")), 0.0)
        for entry in entries
    ]
    return max(gains, default=0.0) if attribute(response, "cardinality") == "single" else sum(gains)
