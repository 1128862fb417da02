"""The scoring rules and feedback of a QTI 2.x or 3.0 item that has one response."""

import re

from evenmark.wording import gettext_noop
from itembank.formats.gathering import number
from itembank.formats.qti.answers import EXACT, Extras, Rule, decimal, joined, top_score
from itembank.formats.qti.content import FEEDBACK, xhtml
from itembank.formats.qti.elements import Parts, attribute, name_of, parts_of, text_of
from itembank.formats.safe_xml import Element

WRONG = re.compile("incorrect|wrong|not.?correct", re.IGNORECASE)
RIGHT = re.compile("correct|right", re.IGNORECASE)
EQUALITIES = ("match", "member", "stringMatch", "equal")


def scoring_of(
    parts: Parts, response: Element, options: list[str]
) -> tuple[list[Rule], str, Extras]:
    """The rules that test the response, the general feedback, and any other feedback."""
    declared = parts_of(response)
    correct = [text_of(value) for each in declared["correctResponse"] for value in each]
    correct = list(filter(None, correct))
    tested, roles = _conditions(parts, attribute(response, "identifier"), correct)
    templates = [attribute(each, "template") for each in parts["responseProcessing"]]
    only_correct = correct and any("match_correct" in template for template in templates)
    rules = [] if only_correct else _mapped(declared, options)
    if top_score(rules + tested) <= 0:
        rules = [Rule(correct, score=1.0)] if correct else []
    if any(rule.low for rule in tested):  # The tolerance takes the place of the exact answer.
        for rule in tested:
            rule.score = 1.0 if rule.score is None and rule.low else rule.score
        rules = []
    shown, general, extras = _feedback(parts, roles, tested, options)
    for rule in tested:
        rule.feedback = [shown[key] for key in rule.feedback if key in shown]
    rules += [Rule([key], feedback=[shown[key]]) for key in options if key in shown]
    return rules + tested, general, extras


def _mapped(declared: Parts, options: list[str]) -> list[Rule]:
    scores = {
        attribute(entry, "mapKey"): number(
            attribute(entry, "mappedValue"), gettext_noop("The score")
        )
        for entry in declared["mapEntry"]
    }
    for mapping in declared["mapping"]:
        default = number(
            attribute(mapping, "defaultValue") or "0", gettext_noop("The default score")
        )
        scores |= {option: default for option in options if option not in scores}
    return [Rule([key], score=score) for key, score in scores.items() if key]


def _conditions(
    parts: Parts, response: str, correct: list[str]
) -> tuple[list[Rule], dict[str, str]]:
    """Rules for particular responses, and which feedback follows a right or a wrong one."""
    rules = []
    roles: dict[str, str] = {}
    for condition in parts["responseCondition"]:
        after_right = False
        for branch in condition:
            rule = _consequences(branch)
            is_else = name_of(branch) == "responseElse"
            tests_correct = (
                not is_else and len(branch) > 0 and _add_tests(branch[0], rule, response, correct)
            )
            if tests_correct or (is_else and after_right):
                roles |= dict.fromkeys(rule.feedback, "wrong" if is_else else "right")
                rule.feedback = []
            after_right |= tests_correct or (rule.tests_response and (rule.score or 0) > 0)
            if rule.tests_response:
                rules.append(rule)
    return rules, roles


def _consequences(branch: Element) -> Rule:
    rule = Rule()
    for setting in branch:
        if name_of(setting) != "setOutcomeValue":
            continue
        within = parts_of(setting)
        values = [text_of(value) for value in within["baseValue"]]
        if attribute(setting, "identifier").upper() != "SCORE":
            rule.feedback += values
        elif len(values) == 1:
            rule.score = number(values[0], gettext_noop("The score")) * (
                -1 if within["subtract"] else 1
            )
        elif any("MAX" in attribute(each, "identifier").upper() for each in within["variable"]):
            rule.score = 1.0
    return rule


def _add_tests(test: Element, rule: Rule, response: str, correct: list[str]) -> bool:
    """Add what the test asks of the response. True if that is to be the declared right answer."""
    name = name_of(test)
    if name in ("and", "or"):
        found = [_add_tests(part, rule, response, correct) for part in test]
        return any(found)
    within = parts_of(test)
    if [attribute(each, "identifier") for each in within["variable"]] != [response]:
        return False
    values = correct if within["correct"] else [text_of(each) for each in within["baseValue"]]
    if name in EQUALITIES:
        rule.values += values
        if len(values) == 1 and attribute(test, "toleranceMode") in ("absolute", "relative"):
            rule.low, rule.high = _range(values[0], test)
    elif name in ("gte", "gt", "lte", "lt") and values:
        is_low = name.startswith("g") == (name_of(test[0]) == "variable")
        rule.low, rule.high = (values[0], rule.high) if is_low else (rule.low, values[0])
    return name in EQUALITIES and bool(within["correct"])


def _range(value: str, test: Element) -> tuple[str, str]:
    middle = decimal(value)
    margins = [decimal(text) for text in attribute(test, "tolerance").split() or ["0"]]
    if attribute(test, "toleranceMode") == "relative":
        margins = [abs(middle) * margin / 100 for margin in margins]
    return str(EXACT.subtract(middle, margins[0])), str(EXACT.add(middle, margins[-1]))


def _feedback(
    parts: Parts, roles: dict[str, str], tested: list[Rule], options: list[str]
) -> tuple[dict[str, str], str, Extras]:
    """Feedback on particular responses by identifier, general feedback, and the rest."""
    own = {*options, *(key for rule in tested for key in rule.feedback)}
    shown: dict[str, str] = {}
    by_role: dict[str, list[str]] = {"right": [], "wrong": [], "general": []}
    for element in (each for name in FEEDBACK for each in parts[name]):
        key, text = attribute(element, "identifier"), xhtml(element)
        hidden = attribute(element, "showHide") == "hide"
        if option := _option_around(element):
            key, hidden = option, False
        if key in own and not hidden:
            shown[key] = joined([shown.get(key, ""), text])
            continue
        named = "wrong" if WRONG.search(key) else "right" if RIGHT.match(key) else "general"
        role = roles.get(key, "right" if key in own else named)
        if hidden:
            role = {"right": "wrong", "wrong": "right"}.get(role, role)
        by_role[role].append(text)
    extras = Extras(joined(by_role["right"]), joined(by_role["wrong"]))
    return shown, joined(by_role["general"]), extras


def _option_around(feedback: Element) -> str:
    options = (each for each in feedback.iterancestors() if name_of(each) == "simpleChoice")
    return next((attribute(option, "identifier") for option in options), "")
