"""Japanese nouns and compound nouns, by janome.

janome is slow, and most of its time goes on grammar and on words that it has seen before. So it
is given only the spans in which a noun can stand, and each distinct span once.
"""

import re
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from itembank.engine.english import is_content

if TYPE_CHECKING:
    from janome.tokenizer import Tokenizer

Compound = tuple[str, ...]
"""The words of a compound noun, or a single noun."""

HIRAGANA, KATAKANA, KANJI = "ぁ-ゖ", "ァ-ヺー", "々〆㐀-鿿豈-﫿"
JAPANESE = re.compile(f"[{HIRAGANA}{KATAKANA}{KANJI}]")
PIECE = re.compile(f"(?=.)([^{HIRAGANA}]*)([{HIRAGANA}]*)")
LAST_KANJI = re.compile(f"[{KANJI}]+$")
LONE_KANA_OR_LETTER = re.compile(f"[{HIRAGANA}{KATAKANA}A-Za-z]")
JOINING_KANA = frozenset("いきぎしちびみりえけげせめれっ")  # 書き込み, 受け入れ
NOT_OKURIGANA = ("の", "を", "は", "が", "に", "と", "で", "や", "へ", "から")
NOUNS = ("名詞,一般", "名詞,サ変接続", "名詞,固有名詞", "名詞,形容動詞語幹", "名詞,ナイ形容詞語幹")
PREFIX, SUFFIXES = (
    "接頭詞,名詞接続",
    ("名詞,接尾,一般", "名詞,接尾,サ変接続", "名詞,接尾,形容動詞語幹"),
)

_STOCK = """
次 以下 以上 下記 上記 選択肢 記述 説明 適切 不適切 適当 不適当 正解 解答 回答 問 設問 問い
答え 該当 誤り 間違い 空欄 字句 語句 用語 組合せ 組み合わせ 例 事例 文 文章 図 表 場合
うち もの こと どれ 正誤 一つ 何
"""
STOCK_WORDS = frozenset(_STOCK.split())
_LOCK = threading.Lock()  # janome's caches are not safe across threads.


def compounds(text: str) -> Iterator[Compound]:
    """Those in a stretch of letters that has no space or punctuation."""
    span = ""
    for letters, kana in PIECE.findall(text):
        span += letters
        if kana in JOINING_KANA or (len(kana) > 1 and _holds_noun(kana)):
            span += kana
            continue
        if _may_be_verb(letters) and not kana.startswith(NOT_OKURIGANA):
            span += kana[:2]  # Enough to tell the verb 行う from the noun 行.
        yield from _compounds_in(span)
        span = ""
    yield from _compounds_in(span)


def _may_be_verb(letters: str) -> bool:
    """Whether they end in a kanji that is not plainly half of a two-kanji noun."""
    kanji = LAST_KANJI.search(letters[-3:])
    return kanji is not None and len(kanji[0]) != 2


@lru_cache(maxsize=1 << 16)
def _holds_noun(kana: str) -> bool:
    """Whether grammar may hide a noun here, as in たんぱく質 or 胃がん."""
    return any(len(word) > 1 and part.startswith(NOUNS) for word, part in _tagged(kana))


@lru_cache(maxsize=1 << 18)
def _compounds_in(span: str) -> tuple[Compound, ...]:
    if span.isascii():
        return ((span,),) if is_content(span) else ()
    found: list[Compound] = []
    words: list[str] = []
    for word, part in (*_tagged(span), ("", "")):
        is_noun = part.startswith(NOUNS) and any(map(str.isalpha, word))
        if is_noun or part.startswith(PREFIX) or (words and part.startswith(SUFFIXES)):
            words.append(word)
        elif words:
            whole = "".join(words)
            if whole not in STOCK_WORDS and not LONE_KANA_OR_LETTER.fullmatch(whole):
                found.append(tuple(words))
            words = []
    return tuple(found)


def _tagged(span: str) -> list[tuple[str, str]]:
    with _LOCK:
        tokens = _tokenizer().tokenize(span)
        return [(t.surface, t.part_of_speech) for t in tokens if not isinstance(t, str)]


@cache
def _tokenizer() -> "Tokenizer":
    from janome.tokenizer import Tokenizer  # An English bank need not load the dictionary.

    return Tokenizer()
