"""What people and other systems call each type of question."""

import re
from functools import lru_cache

from itembank.formats.answers import folded

SEVERAL = "several"
"""A choice question in which several may be ticked."""
WORDS = {
    "choice": "choice multichoice multiplechoice mc mcq singlechoice single 選択 択一 単一選択 "
    "多肢選択 二択 三択 四択 五択 2択 3択 4択 5択",
    SEVERAL: "multipleresponse multipleanswer multipleanswers multiselect multipleselect mr ma "
    "複数選択 複数回答",
    "truefalse": "truefalse trueorfalse tf boolean ○× 〇× ◯× 正誤 真偽",
    "shortanswer": "shortanswer short sa fillintheblank fillin fib 短答 穴埋め 一問一答",
    "numerical": "numerical numeric number num 数値",
    "essay": "essay ess longanswer 論述 作文 自由記述 小論文",
    "other": "other",
    "": "記述 計算",  # Each may be of several types, so the answer decides.
}
KINDS = {word: kind for kind, words in WORDS.items() for word in words.split()}


@lru_cache(maxsize=256)
def kind_named(name: str) -> str | None:
    """An `ItemType`'s value or `SEVERAL`; empty if the name leaves it open; None if unknown."""
    return KINDS.get(re.sub(r"[\s_/・-]|(question|問題|式)+$", "", folded(name[:100])))
