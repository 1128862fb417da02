from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import pgettext

from itembank.items import ItemType
from itembank.tex import with_maths

register = template.Library()


@register.filter
def maths(text: str) -> SafeString:
    """Plain text, with its TeX drawn."""
    return mark_safe(with_maths(escape(text)))


@register.filter
def worded(answer: str, item_type: str) -> str:
    """A true/false item's answers are stored in English, unless its file gave words of its own."""
    if item_type != ItemType.TRUE_FALSE:
        return answer
    stock = {"True": pgettext("answer", "True"), "False": pgettext("answer", "False")}
    return stock.get(answer, answer)


@register.filter
def percent(confidence: float) -> int:
    """No suggestion is certain, so none is rounded up to 100."""
    return min(round(100 * confidence), 99)
