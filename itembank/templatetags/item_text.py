from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from itembank.tex import with_maths

register = template.Library()


@register.filter
def maths(text: str) -> SafeString:
    """Plain text, with its TeX drawn."""
    return mark_safe(with_maths(escape(text)))


@register.filter
def percent(confidence: float) -> int:
    """No suggestion is certain, so none is rounded up to 100."""
    return min(round(100 * confidence), 99)
