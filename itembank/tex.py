"""TeX between an item's delimiters as MathML, which browsers draw without any script.

It knows the notation of school and first-year mathematics. A formula with anything else is shown
as its source, never as a guess.
"""

import re
import unicodedata
from html import escape, unescape

TAG = re.compile(r'(<(?:[^>"]|"[^"]*")*>)')
LITERAL = re.compile(r"<(/?)(code|pre|math)\b")
FORMULA = re.compile(
    r"\\\((?P<inline>.{1,2000}?)\\\)|\\\[(?P<block>.{1,2000}?)\\\]|\$\$(?P<dollars>.{1,2000}?)\$\$",
    re.DOTALL,
)
TOKEN = re.compile(r"\\(?:text|mathrm|mbox|operatorname)\s*\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")
SYMBOLS = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "times:× div:÷ cdot:⋅ pm:± mp:∓ le:≤ leq:≤ leqq:≦ ge:≥ geq:≥ geqq:≧ lt:< gt:> ne:≠ neq:≠ "
        "approx:≈ sim:∼ equiv:≡ propto:∝ infty:∞ partial:∂ nabla:∇ sum:∑ prod:∏ int:∫ to:→ "
        "rightarrow:→ leftarrow:← Rightarrow:⇒ Leftrightarrow:⇔ rightleftharpoons:⇌ in:∈ notin:∉ "
        "subset:⊂ subseteq:⊆ cup:∪ cap:∩ emptyset:∅ forall:∀ exists:∃ neg:¬ land:∧ lor:∨ angle:∠ "
        "triangle:△ perp:⊥ parallel:∥ circ:∘ ldots:… dots:… cdots:⋯ mid:∣ {:{ }:} %:% $:$ |:‖"
    ).split()
)
FUNCTIONS = re.compile(r"(arc)?(sin|cos|tan)h?|sec|csc|cot|log|ln|exp|lim|max|min|det|gcd")
ACCENTS = {"bar": "¯", "overline": "¯", "hat": "^", "vec": "→", "dot": "˙", "tilde": "~"}
SPACES = {",", ";", ":", " ", "quad", "qquad"}
IGNORED = {"left", "right", "displaystyle", "!"}
MOST_DEPTH = 30


class Unknown(Exception):
    """The formula has notation that is not known here, or is malformed."""


def with_maths(html: str) -> str:
    """Sanitised HTML with each TeX formula drawn. Code, tags and MathML are left alone."""
    pieces, literal = TAG.split(html), 0
    for at, piece in enumerate(pieces):
        if at % 2 == 0 and not literal:
            pieces[at] = FORMULA.sub(_drawn, piece)
        elif tag := LITERAL.match(piece):
            literal += -1 if tag[1] else 1
    return "".join(pieces)


def _drawn(found: re.Match[str]) -> str:
    source = found["inline"] or found["block"] or found["dollars"]
    try:
        row = _row(TOKEN.findall(unescape(source))[::-1], None, 0)
    except Unknown:
        return f'<code class="tex">{source}</code>'
    return f'<math display="{"block" if found["block"] else "inline"}">{row}</math>'


def _row(tokens: list[str], closer: str | None, depth: int) -> str:
    """Tokens are taken from the end of the list."""
    parts = []
    while tokens and tokens[-1] != closer:
        base = "<mrow></mrow>" if tokens[-1] in "_^" else _atom(tokens, depth)
        while re.fullmatch(r"<mn>[\d.]+</mn>", base) and tokens and tokens[-1] in "0123456789.":
            base = base.replace("</", tokens.pop() + "</")
        scripts: dict[str, str] = {}
        while tokens and tokens[-1] in "_^":
            if (mark := tokens.pop()) in scripts:
                raise Unknown
            scripts[mark] = _atom(tokens, depth)
        if scripts:
            tag = "m" + "sub" * ("_" in scripts) + "sup" * ("^" in scripts)
            base = f"<{tag}>{base}{scripts.get('_', '')}{scripts.get('^', '')}</{tag}>"
        parts.append(base)
    if closer and not (tokens and tokens.pop()):
        raise Unknown
    return f"<mrow>{''.join(parts)}</mrow>"


def _atom(tokens: list[str], depth: int) -> str:
    if not tokens or tokens[-1] in "}&" or depth > MOST_DEPTH:
        raise Unknown
    token = tokens.pop()
    if token == "{":
        return _row(tokens, "}", depth + 1)
    if token.startswith("\\"):
        return _command(token[1:], tokens, depth + 1)
    if token.isalnum():
        return f"<mn>{token}</mn>" if token.isdigit() else f"<mi>{token}</mi>"
    return _operator({"-": "−", "'": "′", "~": "\u00a0"}.get(token, token))


def _command(name: str, tokens: list[str], depth: int) -> str:
    if "{" in name[1:]:
        words = name.partition("{")[2][:-1]
        if re.search(r"[\\^_]", words):
            raise Unknown
        return f"<mtext>{escape(words).replace(' ', '&nbsp;')}</mtext>"
    if name in ("frac", "dfrac", "tfrac"):
        return f"<mfrac>{_atom(tokens, depth)}{_atom(tokens, depth)}</mfrac>"
    if name == "sqrt" and tokens[-1:] == ["["]:
        tokens.pop()
        degree = _row(tokens, "]", depth)
        return f"<mroot>{_atom(tokens, depth)}{degree}</mroot>"
    if name == "sqrt":
        return f"<msqrt>{_atom(tokens, depth)}</msqrt>"
    if name in ACCENTS:
        return f'<mover accent="true">{_atom(tokens, depth)}<mo>{ACCENTS[name]}</mo></mover>'
    if name in SYMBOLS:
        return _operator(SYMBOLS[name])
    if FUNCTIONS.fullmatch(name):
        return f'<mo lspace="0.1em" rspace="0.17em">{name}</mo>'
    if name in SPACES:
        return '<mspace width="0.3em"></mspace>'
    if name in IGNORED:
        if tokens[-1:] == ["."]:
            tokens.pop()
        return "<mrow></mrow>"
    return _greek(name)


def _operator(sign: str) -> str:
    return f'<mo stretchy="false">{escape(sign)}</mo>'


def _greek(name: str) -> str:
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    letter = name.removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    try:
        return f"<mi>{unicodedata.lookup(f'GREEK {case} LETTER {letter}')}</mi>"
    except KeyError:
        raise Unknown from None
