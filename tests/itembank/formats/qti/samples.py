"""Small QTI documents for the tests, and short ways to read and write them."""

import zipfile
from html import escape
from io import BytesIO

from evenmark.tables import Source
from itembank.formats.qti import read_qti, write_qti

V21 = "http://www.imsglobal.org/xsd/imsqti_v2p1"


def read(content):
    return read_qti(Source("quiz", content.encode() if isinstance(content, str) else content))


def only(content):
    reading = read(content)
    assert reading.faults == ()
    (item,) = reading.items
    return item


def round_trip(items):
    export = write_qti(items)
    reading = read(export.content)
    assert reading.faults == ()
    return list(reading.items), [(loss.item, loss.what) for loss in export.losses]


def zipped(files):
    out = BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def unzipped(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def html(text):
    return f'<material><mattext texttype="text/html">{escape(text)}</mattext></material>'


def fields(**labelled):
    each = "<qtimetadatafield><fieldlabel>{}</fieldlabel><fieldentry>{}</fieldentry>"
    inner = "".join(each.format(*pair) + "</qtimetadatafield>" for pair in labelled.items())
    return f"<qtimetadata>{inner}</qtimetadata>" if inner else "<qtimetadata/>"


def options(*texts, cardinality="Single"):
    labels = "".join(f'<response_label ident="{t}">{html(t)}</response_label>' for t in texts)
    return (
        f'<response_lid ident="r" rcardinality="{cardinality}">'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )


def blank(fibtype="String"):
    return f'<response_str ident="r"><render_fib fibtype="{fibtype}"/></response_str>'


def rule(test, score=100, action="Set", shows=""):
    test = test if "<" in test else f'<varequal respident="r">{test}</varequal>'
    setting = "" if score is None else f'<setvar action="{action}">{score}</setvar>'
    showing = f'<displayfeedback linkrefid="{shows}"/>' if shows else ""
    return f"<respcondition><conditionvar>{test}</conditionvar>{setting}{showing}</respcondition>"


def v1_item(ident="q", stem="Which?", response=None, rules=None, after="", **labelled):
    response = options("a", "b") if response is None else response
    return (
        f'<item ident="{ident}"><itemmetadata>{fields(**labelled)}</itemmetadata>'
        f"<presentation>{stem if '<material' in stem else html(stem)}{response}</presentation>"
        f"<resprocessing>{rule('a') if rules is None else rules}</resprocessing>{after}</item>"
    )


def v1(*children):
    return "<questestinterop>\n" + "\n".join(children) + "\n</questestinterop>"


def v2(body, declared="", after="", base="identifier", cardinality="single", id="q"):
    return (
        f'<assessmentItem xmlns="{V21}" identifier="{id}"><responseDeclaration identifier="R" '
        f'cardinality="{cardinality}" baseType="{base}">{declared}</responseDeclaration>'
        f"<itemBody>{body}</itemBody>{after}</assessmentItem>"
    )


def correct(*values):
    return f"<correctResponse>{''.join(f'<value>{v}</value>' for v in values)}</correctResponse>"


def simple_choices(*texts, interaction="choiceInteraction"):
    inner = "".join(f'<simpleChoice identifier="{t[0]}">{t}</simpleChoice>' for t in texts)
    return f'<{interaction} responseIdentifier="R">{inner}</{interaction}>'
