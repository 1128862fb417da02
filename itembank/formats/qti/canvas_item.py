"""An editable item as QTI 1.2, in the shapes by which Canvas's importer knows its types."""

import re
from dataclasses import dataclass, field
from html import escape

from evenmark.wording import gettext as _
from itembank.formats.gathering import Broken, numerical_answer, quoted
from itembank.formats.losses import Unwritable
from itembank.formats.qti.answers import EXACT, Extras, decimal
from itembank.formats.qti.links import Relink, relink_html
from itembank.items import Choice, Item, ItemType

KINDS = {
    ItemType.CHOICE: "multiple_choice_question",
    ItemType.TRUE_FALSE: "true_false_question",
    ItemType.SHORT_ANSWER: "short_answer_question",
    ItemType.NUMERICAL: "numerical_question",
    ItemType.ESSAY: "essay_question",
}
MAX_STEM = 16_384
MARKUP = re.compile("[<>&]")
OUTCOMES = (
    '<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>'
)
FULL_SCORE = '<setvar action="Set" varname="SCORE">100</setvar>'


def xml_text(text: str) -> str:
    return escape(text, quote=False).replace("\r", "&#13;")


def xml_attribute(text: str) -> str:
    return xml_text(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")


def metadata(**fields: str) -> str:
    labelled = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel>"
        f"<fieldentry>{xml_text(entry)}</fieldentry></qtimetadatafield>"
        for label, entry in fields.items()
    )
    return f"<qtimetadata>{labelled}</qtimetadata>"


@dataclass
class CanvasItem:
    """Writes one item, and records what Canvas will not have of it."""

    item: Item
    extras: Extras
    relink: Relink
    lost: list[str]
    credits: list[float] = field(default_factory=list)
    """The credits that the XML gives to the choices that it has."""
    _feedback: dict[str, str] = field(default_factory=dict)

    def xml(self, ident: str) -> str:
        item = self.item
        multiple = item.multiple and item.type is ItemType.CHOICE
        if len(item.stem) > MAX_STEM:
            self.lost.append(
                _("its text, in Canvas, which takes %(limit)s characters at most")
                % {"limit": f"{MAX_STEM:,}"}
            )
        general = self._on("<other/>", self._shown("general_fb", item.feedback))
        response, rules = self._response(multiple)
        rules = rules or self._on("<other/>", "", last=True)  # QTI wants at least one.
        wrong = self._on("<other/>", self._shown("general_incorrect_fb", self.extras.wrong))
        kind = "multiple_answers_question" if multiple else KINDS[item.type]
        fields = metadata(question_type=kind, points_possible=repr(float(item.points)))
        return (
            f'<item ident="{ident}" title="{xml_attribute(item.name)}">\n'
            f"<itemmetadata>{fields}</itemmetadata>\n"
            f"<presentation>{self._material(item.stem)}\n{response}</presentation>\n"
            f"<resprocessing>{OUTCOMES}\n{general}{rules}{wrong}</resprocessing>\n"
            f"{''.join(self._feedback.values())}</item>"
        )

    def _response(self, multiple: bool) -> tuple[str, str]:
        if self.item.type is ItemType.ESSAY:
            if self.item.choices:
                self.lost.append(_("its model answers"))
            return _blank(""), self._on("<other/>", self._right_feedback(), last=True)
        if self.item.type in (ItemType.CHOICE, ItemType.TRUE_FALSE):
            return self._options(multiple)
        choices = self._accepted()
        shown = self._shown_for(choices)
        if self.item.type is ItemType.NUMERICAL:
            rules = (
                self._right(_near(choice), feedback)
                for choice, feedback in zip(choices, shown, strict=True)
            )
            return _blank(' fibtype="Decimal"'), "".join(rules)
        tests = [_equal(choice.text) for choice in choices]
        return _blank(""), "".join(map(self._on, tests, shown)) + self._right("".join(tests))

    def _options(self, multiple: bool) -> tuple[str, str]:
        choices = self.item.choices
        own = [choice.credit for choice in choices]
        best = max(own, default=0)
        right = [credit > 0 and (multiple or credit == best) for credit in own]
        share = 1 / sum(right) if multiple and any(right) else float(not multiple)
        self.credits = [share if each else -share * multiple + 0.0 for each in right]
        # Other formats round a third to five places or so.
        if any(
            mine and abs(mine - its) > 1e-3 for mine, its in zip(own, self.credits, strict=True)
        ):
            self.lost.append(_("its partial or negative credit, in Canvas, which sets its own"))
        labels = "".join(
            f'<response_label ident="{at}">{self._material(choice.text, True)}</response_label>\n'
            for at, choice in enumerate(choices, 1)
        )
        tests = [_equal(str(at)) for at in range(1, len(choices) + 1)]
        # Canvas takes an option's weight from the last rule that names it, so feedback is first.
        rules = "".join(map(self._on, tests, self._shown_for(list(choices))))
        pairs = list(zip(tests, right, strict=True))
        if multiple and any(right):
            whole = "".join(test if each else f"<not>{test}</not>" for test, each in pairs)
            rules += self._right(f"<and>{whole}</and>")
        else:
            rules += "".join(self._right(test) for test, each in pairs if each)
        cardinality = "Multiple" if multiple else "Single"
        return (
            f'<response_lid ident="response1" rcardinality="{cardinality}">'
            f"<render_choice>\n{labels}</render_choice></response_lid>"
        ), rules

    def _accepted(self) -> list[Choice]:
        """The best answers only, because Canvas gives full marks to every one that is named."""
        best = max((choice.credit for choice in self.item.choices), default=0)
        kept: dict[tuple[str, float], Choice] = {}
        for choice in self.item.choices:
            key = choice.text.strip(), choice.tolerance
            if 0 < choice.credit == best and key not in kept and self._is_typable(choice):
                kept[key] = choice
            else:
                self.lost.append(
                    _("the answer %(text)s (%(credit)s credit)")
                    % {"text": quoted(choice.text), "credit": f"{choice.credit:.0%}"}
                )
        if not kept:
            raise Unwritable(_("a question with no right answer that QTI can state"))
        if best < 1:
            self.lost.append(_("its partial credit, in Canvas, which gives full marks instead"))
        self.credits = [1.0] * len(kept)
        return list(kept.values())

    def _is_typable(self, choice: Choice) -> bool:
        if self.item.type is ItemType.NUMERICAL:
            try:
                _near(choice)
            except Broken:
                return False
        return bool(choice.text.strip())

    def _material(self, html: str, may_be_plain: bool = False) -> str:
        is_plain = may_be_plain and not MARKUP.search(html) and html == " ".join(html.split())
        kind, text = "plain" if is_plain else "html", relink_html(html, self.relink)
        return f'<material><mattext texttype="text/{kind}">{xml_text(text)}</mattext></material>'

    def _shown(self, ident: str, html: str) -> str:
        if not html:
            return ""
        body = f"<flow_mat>{self._material(html, True)}</flow_mat>"
        self._feedback[ident] = f'<itemfeedback ident="{ident}">{body}</itemfeedback>\n'
        return f'<displayfeedback feedbacktype="Response" linkrefid="{ident}"/>'

    def _shown_for(self, choices: list[Choice]) -> list[str]:
        return [self._shown(f"{at}_fb", choice.feedback) for at, choice in enumerate(choices, 1)]

    def _right_feedback(self) -> str:
        return self._shown("correct_fb", self.extras.right)

    def _right(self, test: str, feedback: str = "") -> str:
        return self._on(test, FULL_SCORE + feedback + self._right_feedback(), last=True)

    def _on(self, test: str, effects: str, last: bool = False) -> str:
        if not (effects or last):
            return ""
        return (
            f'<respcondition continue="{"No" if last else "Yes"}">'
            f"<conditionvar>{test}</conditionvar>{effects}</respcondition>\n"
        )


def _blank(attributes: str) -> str:
    return (
        f'<response_str ident="response1" rcardinality="Single"><render_fib{attributes}>'
        '<response_label ident="answer1" rshuffle="No"/></render_fib></response_str>'
    )


def _equal(value: str) -> str:
    return f'<varequal respident="response1">{xml_text(value)}</varequal>'


def _near(choice: Choice) -> str:
    value, margin = decimal(choice.text), decimal(repr(abs(choice.tolerance)))
    low, high = EXACT.subtract(value, margin), EXACT.add(value, margin)
    exact = numerical_answer(choice.text)
    return (
        f'<or>{_equal(exact)}<and><vargte respident="response1">{low}</vargte>'
        f'<varlte respident="response1">{high}</varlte></and></or>'
    )
