"""Putting a page inside a host project's own template.

The page is rendered first, so its blocks and variables never meet the host's of the same name.
"""

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from evenmark.conf import text_setting

register = template.Library()


@register.simple_block_tag
def captured(content: SafeString) -> SafeString:
    return content


@register.simple_tag(takes_context=True)
def in_host(context: template.Context, head: SafeString, body: SafeString) -> SafeString:
    parts = {"title": context["title"], "evenmark_head": head, "evenmark_body": body}
    # The page has shown the messages.
    return render_to_string(
        text_setting("BASE_TEMPLATE"), parts | {"messages": ()}, context["request"]
    )
