"""`{{ user|shown_name }}`."""

from django import template

from evenmark.models import shown_name

register = template.Library()
register.filter(shown_name)
