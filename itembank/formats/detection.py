"""Which format a text file is in. GIFT, Aiken and tables are all saved as .txt."""

import codecs
import re
from pathlib import PurePath

from itembank.formats.aiken import ANSWER
from itembank.formats.table.headings import layout_of

SAMPLE = 200_000
EXTENSIONS = {".gift": "gift", ".csv": "csv", ".tsv": "csv", ".jsonl": "jsonl", ".json": "jsonl"}
XML = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|(\w+:)?(quiz|questestinterop|assessment|manifest|qti-))")
JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
GIFT = re.compile(
    r"^[ \t]*(::|\$CATEGORY:)|(?<!\\)\{\s*+([=~#}]|(T|F|TRUE|FALSE)\s*+[#}])", re.MULTILINE
)
XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""")


def text_format(name: str, text: str) -> str:
    """One of xml, jsonl, gift, aiken and csv. Sure signs in the text come before the name."""
    sample = text[:SAMPLE]
    if XML.match(sample):
        return "xml"
    if JSON.match(sample):
        return "jsonl"
    if format := EXTENSIONS.get(PurePath(name).suffix.lower()):
        return format
    for line in sample.split("\n", 10)[:10]:
        layout = layout_of(re.split("[\t,;|]", line.replace('"', ""))[:100])
        if "stem" in layout.single and layout.recognised > 2:
            return "csv"
    signs = {"csv": 0, "gift": len(GIFT.findall(sample)), "aiken": len(ANSWER.findall(sample))}
    if not any(signs.values()) and sample.lstrip().startswith("<"):
        return "xml"
    return max(signs, key=signs.__getitem__)


def declared_encoding(content: bytes) -> str:
    """The encoding that XML declares. “UTF-8” outlives a save in Notepad, so is ignored."""
    declared = XML_ENCODING.match(content)
    name = declared[1].decode().lower() if declared else ""
    try:
        name = codecs.lookup(name).name
    except LookupError:  # Such as Windows-31J, which is found without the name.
        return ""
    return "" if name.startswith("utf") else {"shift_jis": "cp932"}.get(name, name)
