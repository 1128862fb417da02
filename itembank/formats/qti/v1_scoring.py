"""The scoring rules and feedback of a QTI 1.2 item."""

import re

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.gathering import number
from itembank.formats.qti.answers import Extras, Rule, joined, top_score
from itembank.formats.qti.content import material_html
from itembank.formats.qti.elements import Parts, name_of, text_of
from itembank.formats.safe_xml import Element

# QTI gives feedback no role, so Canvas, Respondus and Blackboard each tell it by its name.
GENERAL = re.compile(r"general_fb|.*_ALL")
RIGHT = re.compile(r"(?i:correct|right)(_fb)?|.*_C")
WRONG = re.compile(r"(?i:(general_)?incorrect|wrong)(_fb)?|.*_IC")
SIGNS = {"set": 1, "add": 1, "subtract": -1}


def scoring_of(parts: Parts) -> tuple[list[Rule], str, Extras]:
    """The rules that test a response, the general feedback, and any other feedback."""
    extras, texts = Extras(), {}
    for feedback in parts["itemfeedback"]:
        if feedback.find("{*}hint") is not None:
            extras.others.append(_("its hints"))
        else:
            texts[feedback.get("ident", "")] = material_html([feedback])
    right = [key for key in texts if RIGHT.fullmatch(key)]
    wrong = [key for key in texts if WRONG.fullmatch(key)]
    rules, setting, stopped = [], [], False
    for condition in parts["respcondition"]:
        rule = _rule(condition)
        if rule.tests_response:
            rules.append(rule)
            if rule.score == 0 and condition.find("{*}setvar[@action='Add']") is None:
                setting.append(rule)
        elif stopped:
            # Only a response that no earlier rule stopped at gets this far.
            wrong += (key for key in rule.feedback if _is_unclaimed(key, rules))
        stopped |= (rule.score or 0) > 0 and condition.get("continue", "No").lower() == "no"
    if top_score(rules) <= 0:
        _mark_without_points(rules, setting)
    extras.right = joined(texts.pop(key, "") for key in right)
    extras.wrong = joined(texts.pop(key, "") for key in wrong)
    own = {key for rule in rules for key in rule.feedback if not GENERAL.fullmatch(key)}
    for rule in rules:
        rule.feedback = [texts.get(key, "") for key in rule.feedback if key in own]
    return rules, joined(text for key, text in texts.items() if key not in own), extras


def _mark_without_points(rules: list[Rule], setting: list[Rule]) -> None:
    """Find the right answer of a question that is worth nothing.

    It has the feedback for right answers or, in Respondus, sets the score where others add to it.
    """
    right = [rule for rule in rules if any(map(RIGHT.fullmatch, rule.feedback))]
    if not right and len(setting) < sum(rule.score == 0 for rule in rules):
        right = setting
    for rule in right:
        rule.score = 1.0


def _is_unclaimed(key: str, rules: list[Rule]) -> bool:
    return not GENERAL.fullmatch(key) and not any(key in rule.feedback for rule in rules)


def _rule(condition: Element) -> Rule:
    rule = Rule()
    for child in condition:
        name = name_of(child)
        if name == "conditionvar":
            _add_tests(child, rule, negated=False)
        elif name == "displayfeedback":
            rule.feedback.append(child.get("linkrefid", ""))
        elif name == "setvar" and rule.score is None and rule.tests_response:
            rule.score = _score(child)
    return rule


def _add_tests(parent: Element, rule: Rule, negated: bool) -> None:
    for test in parent:
        name = name_of(test)
        if name in ("and", "or", "not"):
            _add_tests(test, rule, negated != (name == "not"))
        elif negated or not (text := text_of(test)):
            continue
        elif name == "varequal":
            rule.values.append(text)
        elif name in ("vargte", "vargt"):
            rule.low = text
        elif name in ("varlte", "varlt"):
            rule.high = text


def _score(setting: Element) -> float | None:
    sign, text = SIGNS.get(setting.get("action", "Set").lower()), text_of(setting)
    # Respondus and D2L also count the wrong answers, in a variable of their own.
    if sign is None or not text or "incorrect" in setting.get("varname", "").lower():
        return None
    words = {"score.max": 100.0, "true": 1.0, "false": 0.0}
    return sign * (
        words[text.lower()] if text.lower() in words else number(text, gettext_noop("The score"))
    )
