"""Turning what a question shows into HTML: QTI 1.2's materials, and the later versions' XHTML."""

from collections.abc import Iterable, Iterator
from html import escape

from itembank.formats.qti.elements import name_of
from itembank.formats.qti.links import HTML_HOLDERS, is_html
from itembank.formats.safe_xml import Element
from itembank.markup import from_plain

BLANK = "_____"
SPACE = " \t\r\n"
VOID = {"area", "br", "col", "embed", "hr", "img", "param", "source", "track", "wbr"}
BLANKS = {"textEntryInteraction", "inlineChoiceInteraction", "gap"}
OPTIONS = ("simpleChoice", "simpleAssociableChoice", "inlineChoice", "gapText", "gapImg")
FEEDBACK = ("modalFeedback", "feedbackInline", "feedbackBlock")
UNSHOWN = {*OPTIONS, *FEEDBACK, "stylesheet", "catalogInfo", "hotspotChoice", "associableHotspot"}
UNWRAPPED = {"contentBody", "simpleMatchSet", "hottext", "templateBlock", "templateInline"}
MEDIA = {"mataudio", "matvideo", "matapplet", "matapplication"}


def material_html(holders: Iterable[Element]) -> str:
    """What these QTI 1.2 elements show, apart from their options."""
    blocks = [block for holder in holders for block in _blocks(holder) if block]
    if len(blocks) == 1:
        return blocks[0]
    return "".join(f"<div>{block}</div>" for block in blocks)


def _blocks(holder: Element) -> Iterator[str]:
    for child in holder:
        name = name_of(child)
        if name == "material":
            yield "".join(map(_piece, child)).strip(SPACE)
        elif name == "render_fib" and child.find(".//{*}material") is not None:
            yield " ".join(material_html([part]) or _in_sentence(part) for part in child)
        elif name != "response_label":
            yield from _blocks(child)


def _in_sentence(part: Element) -> str:
    return "".join(map(_piece, part)).strip(SPACE) if name_of(part) == "material" else BLANK


def _piece(piece: Element) -> str:
    name, link = name_of(piece), escape(piece.get("uri", ""))
    if name in HTML_HOLDERS:
        text = piece.text or ""
        if len(piece):  # Markup that should have been escaped.
            text = inner_html(piece)
        elif not is_html(piece):
            # Line breaks at the ends only lay out the file.
            text = " " * text[:1].isspace() + from_plain(text.strip()) + " " * text[-1:].isspace()
        return f"<em>{text}</em>" if name == "matemtext" else text
    if name == "matimage" and link:
        kept = {"alt": "label", "width": "width", "height": "height"}
        values = ((key, piece.get(source)) for key, source in kept.items())
        return f'<img src="{link}"{_attributes(values)}>'
    if name in MEDIA and link:
        return f'<a href="{link}">{escape(piece.get("label", "")) or link.rpartition("/")[2]}</a>'
    if name == "mat_extension":
        return "".join(map(_piece, piece))
    return "<br>" if name == "matbreak" else ""


def xhtml(element: Element) -> str:
    """What a QTI 2 or 3 element shows, apart from its options and feedback."""
    return inner_html(element).strip(SPACE)


def inner_html(element: Element) -> str:
    pieces = [escape(element.text or "", quote=False)]
    for child in element:
        pieces += _outer_html(child), escape(child.tail or "", quote=False)
    return "".join(pieces)


def _outer_html(element: Element) -> str:
    name = name_of(element)
    if name in BLANKS:
        return BLANK
    if name in UNSHOWN or (name == "rubricBlock" and not is_for_candidates(element)):
        return ""
    if name == "printedVariable":
        return escape(f"{{{element.get('identifier', '')}}}")
    inner = inner_html(element)
    if name in UNWRAPPED or name.endswith("Interaction"):
        return inner.strip(SPACE)
    if name in ("prompt", "rubricBlock"):
        return f"<div>{inner.strip(SPACE)}</div>"
    if name == "object" and element.get("type", "").startswith("image/"):
        values = {key: element.get(key) for key in ("width", "height")}
        alt = " ".join(" ".join(element.itertext()).split())
        return f"<img{_attributes({'src': element.get('data'), 'alt': alt, **values}.items())}>"
    start = f"<{name}{_attributes(element.items())}>"
    return start if name in VOID else f"{start}{inner}</{name}>"


def is_for_candidates(rubric: Element) -> bool:
    return bool({"candidate", "all"} & set(rubric.get("view", "all").lower().split()))


def _attributes(values: Iterable[tuple[str, str | None]]) -> str:
    return "".join(
        f' {key.rpartition("}")[2]}="{escape(value)}"' for key, value in values if value is not None
    )
