"""One spelling for what people spell in several ways.

It is for comparing, never for showing. To join two words by mistake only costs an offered choice.
"""

import re
import unicodedata

GREEK = {
    "α": "alpha アルファ",
    "β": "beta ベータ",
    "γ": "gamma ガンマ",
    "δ": "delta デルタ",
    "θ": "theta シータ",
    "λ": "lambda ラムダ",
    "σ": "sigma シグマ",
    "ω": "omega オメガ",
    "π": "pi",
}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth"
ROMAN = {"ii": 2, "iii": 3, "iv": 4, "vi": 6, "vii": 7, "viii": 8, "ix": 9}
LETTERS = str.maketrans("ァィゥェォヂヅ頸×·⋅÷", "アイウエオジズ頚***/") | str.maketrans(
    {"≤": "<=", "≦": "<=", "≥": ">=", "≧": ">="}
)
ACCENT = re.compile("[\u0300-\u0337]")  # The next mark is the stroke of ≠.


def _word(text: str) -> str:
    return rf"(?<![a-z]){text}(?![a-z])" if text.isascii() else text


REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        *((_word(name), letter) for letter, names in GREEK.items() for name in names.split()),
        *((rf"(?<![\w/]){n}(?:st|nd|rd|th)\b", w) for n, w in enumerate(_ORDINALS.split(), 1)),
        *((_word(numeral), str(value)) for numeral, value in ROMAN.items()),
        (r"(?<![a-z])i(?=[型度期類群])|(?<=[a-z]{2} )i\b", "1"),
        (r"-(?=[a-z]{3})(?<=\w-)", " "),
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        # British and American.
        (r"(?<=[a-z]{2})our", "or"),
        (r"(?<=[iy])s(?=e|ing|ation)", "z"),
        (r"(?<=[bt])re(?=s?\b)", "er"),
        (r"[ao]e(?=[a-z]{2})", "e"),
        (r"sulph", "sulf"),
        # Plurals that a stemmer does not know.
        (r"(?<=[a-z]{4})(?:us|um|ae?|i)\b", ""),
        (r"(?<=[al])ves\b", "f"),
        # Katakana.
        *zip(("ヴァ", "ヴィ", "ヴェ", "ヴォ", "ヴ"), "バビベボブ", strict=True),
        (r"(?<=[ェエケセテネヘメレゲゼデベペ])イ", ""),
        (r"[ヶヵケカ箇](?=[月所国条])", "か"),
    )
]


def respelt(folded: str) -> str:
    text = unicodedata.normalize("NFC", ACCENT.sub("", unicodedata.normalize("NFD", folded)))
    text = text.replace("’", "'")
    for pattern, replacement in REWRITES:
        text = pattern.sub(replacement, text)
    return text.translate(LETTERS)
