"""Which column of a teacher's table holds what, going by its heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from evenmark.tables.sheet import column_letters
from itembank.formats.answers import KANA, folded, label_position

EXTRA_PREFIX = "Extra: "
"""Marks an extra column whose heading would otherwise be taken for one of these."""

# Where a table has two headings for one thing, the earlier word here wins. A running number
# (No., 問題番号) is no id: the next file's question 1 would replace this one's.
WORDS = {
    "stem": "questiontext stem questionstem itemstem 問題文 設問文 質問文 question questions "
    "prompt 問題 設問 質問 問題内容 問い 問 itemtext text item q",
    "answer": "correctanswer correctanswers rightanswer correctoption correctchoice answerkey "
    "answerletter answernumber 正解番号 正答番号 正解記号 正解 正答 answer answers correct key "
    "ans 答え 答 解答 回答 解答番号 模範解答",
    "id": "id questionid itemid idnumber qid 問題id 設問id 問題コード 管理番号",
    "type": "questiontype itemtype type 問題形式 出題形式 問題タイプ 形式 タイプ 種類 種別",
    "name": "questionname questiontitle name title 問題名 タイトル 題名",
    "feedback": "generalfeedback feedback explanation rationale 解説 フィードバック 説明",
    "points": "points point marks mark defaultmark defaultgrade 配点 点数",
    "tags": "tags tag keywords タグ キーワード",
    "choices": "choices options 選択肢",
    "multiple": "multiple 複数選択",
    "credits": "credits",
    "tolerances": "tolerance 許容誤差",
    "html": "html",
    "files": "filekeys",
}
RANKED = {
    word: (role, rank) for role, words in WORDS.items() for rank, word in enumerate(words.split())
}
LABEL = rf"([a-z]|[0-9]{{1,4}}|[{KANA}])"
CATEGORIES = "category|path|categorypath|カテゴリー?|分類"
PATTERNS = {
    "choice": re.compile(
        rf"(?:answerchoice|answeroption|choice|option|opt|answer|response|選択肢|解答|回答){LABEL}"
        rf"|choice|option|([a-j]|[0-9]|[{KANA}])"
    ),
    "wrong": re.compile(
        rf"(?:distractor|(?:wrong|incorrect)(?:answer|choice|option)?|誤答|不正解){LABEL}?"
    ),
    "choice_feedback": re.compile(rf"(?:feedback|フィードバック|解説){LABEL}"),
    "level": re.compile(
        rf"(?:sub)?(?:{CATEGORIES}|topic)([0-9]*)|subject|chapter|section|[大中小](?:分類|項目)"
        "|サブカテゴリー?|教科|科目|分野|単元|章|節"
    ),
}


@dataclass
class Layout:
    """Column numbers by what they hold."""

    single: dict[str, int] = field(default_factory=dict)
    several: dict[str, list[int]] = field(default_factory=lambda: {role: [] for role in PATTERNS})
    extra: dict[int, str] = field(default_factory=dict)
    first_number: int = 1
    """0 where the choices' headings count from 0."""

    @property
    def recognised(self) -> int:
        return len(self.single) + sum(map(len, self.several.values()))


@lru_cache(maxsize=4096)
def word_of(heading: str) -> str:
    """A heading without its case, spacing, punctuation or a remark such as “(required)”."""
    text = re.sub(r"(?<=\w) ?\([^()]{2,}\)$| - .{6,}", "", folded(heading[:100]))
    return re.sub(r"[\s_.:*()\[\]【】/・-]", "", text)


def is_recognised(heading: str) -> bool:
    word = word_of(heading)
    return word in RANKED or any(pattern.fullmatch(word) for pattern in PATTERNS.values())


def layout_of(headings: Sequence[str]) -> Layout:
    layout = Layout()
    words = ["?" if text.startswith(EXTRA_PREFIX) else word_of(text) for text in headings]
    if "a" in words and "b" not in words:  # Flash cards: Q and A.
        words[words.index("a")] = "ans"
    words = _spread_choices(words)
    labels: dict[int, int] = {}
    for column in sorted(range(len(words)), key=lambda at: RANKED.get(words[at], ("", 0))[1]):
        if words[column] in RANKED:
            layout.single.setdefault(RANKED[words[column]][0], column)
            continue
        for role, pattern in PATTERNS.items():
            if found := pattern.fullmatch(words[column]):
                layout.several[role].append(column)
                if found.lastindex and found[found.lastindex]:
                    labels[column] = label_position(found[found.lastindex])
                break
    for columns in layout.several.values():
        if len({labels[column] for column in columns if column in labels}) == len(columns):
            columns.sort(key=labels.__getitem__)
    if any(labels.get(column) == -1 for column in layout.several["choice"]):
        layout.first_number = 0
    used = {*layout.single.values(), *(c for each in layout.several.values() for c in each)}
    taken: set[str] = set()
    for column, heading in enumerate(headings):
        if column not in used:
            name = heading.removeprefix(EXTRA_PREFIX)
            if not name or name in taken:
                name = f"{name or 'Column'} {column_letters(column)}"
            layout.extra[column] = name
            taken.add(name)
    return layout


def _spread_choices(words: list[str]) -> list[str]:
    """One heading “Choices”, repeated or merged across columns, stands for a choice in each."""
    spread = list(words)
    for at in range(1, len(words)):
        before = spread[at - 1]
        if words[at] in ("", words[at - 1]) and (
            before == "choice" or RANKED.get(before, ("",))[0] == "choices"
        ):
            spread[at - 1] = spread[at] = "choice"
    return spread
