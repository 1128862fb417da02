"""GIFT's escapes, and the ids and tags that it keeps in comments."""

import re

ESCAPES = {"\\": "\\\\", "\n": "\\n"} | {sign: "\\" + sign for sign in ":#={}~"}
# Unicode keeps these code points for a program's own use, so no text holds them.
MASKS = {sign: chr(0xFDD0 + at) for at, sign in enumerate(ESCAPES)}
SIGN = re.compile("[\\\\\n:#={}~\r]")
MASK = re.compile("[\ufdd0-\ufdd7]")
UNMASKED = {mask: sign for sign, mask in MASKS.items()}
LABEL = re.compile(r"\[(id|tag):((?:\\\]|[^\]\n])*+)(\]?)")
FORMAT = re.compile(r"\[(html|moodle|plain|markdown)\]")


def escaped(text: str) -> str:
    return SIGN.sub(lambda found: ESCAPES.get(found[0], ""), text)


def masked(text: str) -> str:
    """Text in which each escaped sign is one character that means nothing to GIFT."""
    if "\\" in text:
        for sign, escape in ESCAPES.items():
            text = text.replace(escape, MASKS[sign])
    return text


def unmasked(text: str) -> str:
    return text if text.isascii() else MASK.sub(lambda found: UNMASKED[found[0]], text)


def label(kind: str, text: str) -> str:
    """An id or a tag. A space keeps a final backslash from escaping the bracket."""
    text = text.replace("]", "\\]")
    return f"[{kind}:{text} ]" if text.endswith("\\") else f"[{kind}:{text}]"


def labels_in(comments: str, kind: str) -> list[str]:
    texts = (text for found, text, closed in LABEL.findall(comments) if closed and found == kind)
    return [text.strip().replace("\\]", "]") for text in texts if text.strip()]
