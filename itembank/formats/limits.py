"""How much the readers of question files take, besides the size that `Source` allows."""

from functools import partial

from evenmark.tables import limits

MAX_QUESTIONS = 500_000
MAX_LINES = 5_000_000
MAX_CHARACTERS = 200_000_000
MAX_HTML_TAGS = 10_000
MAX_CHOICES = 1_000
MAX_COLUMNS = 3_000
MAX_CATEGORY_DEPTH = 50
MAX_XML_DEPTH = 200
MAX_XML_TAGS = 10_000_000
MAX_JSON_BRACKETS = 10_000_000
MAX_JSON_DEPTH = 20
MAX_MEMBERS = 200_000
MAX_UNPACKED_MEGABYTES = 500

check = partial(limits.check, advice="")
