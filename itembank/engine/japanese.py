"""Japanese nouns and compound nouns, by janome.

janome is slow, and most of its time goes on grammar and on words that it has seen before. So it
is given only the spans in which a noun can stand, and each distinct span once.
"""

import re
import threading
from collections.abc import Iterator
from enum import Enum, auto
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
SCRIPTS = re.compile(
    rf"(\d*)([{KATAKANA}]+|[{KANJI}{HIRAGANA}]+)|([^{HIRAGANA}{KATAKANA}{KANJI}]+)"
)
ROUGH_RUN = re.compile(
    f"[^{HIRAGANA}]{{2,}}|[{KANJI}](?![{HIRAGANA}])|[{KANJI}](?=[のをはがにとで])"
)
ROUGH_WORD = re.compile(f"[{KANJI}]{{1,2}}|[{KATAKANA}]+|[A-Za-z][A-Za-z0-9]*")
LAST_KANJI = re.compile(f"[{KANJI}]+$")
LONE_KANA_OR_LETTER = re.compile(f"[{HIRAGANA}{KATAKANA}A-Za-z]")
JOINING_KANA = frozenset("いきぎしちびみりえけげせめれっ")  # 書き込み, 受け入れ
PARTICLES = ("の", "を", "は", "が", "に", "と", "で", "や", "へ", "から")
AFTER_NOUNS = ("する", "さ", "し", "せ", "な", "も", "だ", "お", "ま", "よ")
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
_GRAMMAR = """
の を は が に と で や へ も か な た て だ ば ず し から まで より など のみ
だけ ほど こと もの ため とき よう うち ところ これ それ どれ どの どちら いずれ この
その ある あり あっ ない なく なかっ いる いた いない おり いう いっ する され させ せず
すべき べき なる なり なっ なら れる られ れ れば でき できる ます まし ません です
でしょう ながら ついて おいて おける よって よる よれ よく また および すべて いくつ いくら
どう なさい ください たり たい ている てい てき てく てくる ておく しまう しまっ やすい
にくい る
"""
_ANY_GRAMMAR = "|".join(sorted(_GRAMMAR.split(), key=len, reverse=True))
_ENDING = "[わいきぎちびみりっんえけげめらさまうくぐすつむ]?"
ONLY_GRAMMAR = re.compile(f"{_ENDING}(?:{_ANY_GRAMMAR})++")
"""Kana after a word that plainly hold no noun, and so need not be analysed."""
_LOCK = threading.Lock()  # janome's caches are not safe across threads.


class Role(Enum):
    NOUN = auto()
    SUFFIX = auto()
    """Part of a compound only after a noun."""
    OTHER = auto()


@lru_cache(maxsize=1 << 16)
def compounds(text: str) -> tuple[Compound, ...]:
    """Those in a stretch of letters that has no space or punctuation."""
    found: list[Compound] = []
    span = ""
    for letters, kana in PIECE.findall(text):
        span += letters
        if kana in JOINING_KANA or (len(kana) > 1 and _holds_noun(kana, bool(letters))):
            span += kana
            continue
        if kana and _may_be_verb(letters, kana):
            span += kana[:2]  # Enough to tell the verb 行う from the noun 行.
        found += _compounds_in(span)
        span = ""
    return (*found, *_compounds_in(span))


def rough_compounds(text: str) -> list[Compound]:
    """As `compounds`, but by script alone and many times faster. Most nouns are two kanji long."""
    found = (tuple(ROUGH_WORD.findall(run)) for run in ROUGH_RUN.findall(text))
    return [words for words in found if words and _is_term("".join(words))]


def _is_term(whole: str) -> bool:
    return whole not in STOCK_WORDS and not LONE_KANA_OR_LETTER.fullmatch(whole)


def _may_be_verb(letters: str, kana: str) -> bool:
    """Whether the kana may be the ending of the last kanji, and not grammar after a noun."""
    kanji = LAST_KANJI.search(letters[-3:])
    if not kanji or len(kanji[0]) == 2 or kana.startswith(PARTICLES):
        return False
    return len(kanji[0]) == 1 or not kana.startswith(AFTER_NOUNS)


@lru_cache(maxsize=1 << 16)
def _holds_noun(kana: str, follows_letters: bool) -> bool:
    """Whether grammar may hide a noun here, as in たんぱく質 or 胃がん."""
    if follows_letters and ONLY_GRAMMAR.fullmatch(kana):
        return False
    return any(len(word) > 1 and role is Role.NOUN for word, role in _tagged(kana))


@lru_cache(maxsize=1 << 18)
def _compounds_in(span: str) -> tuple[Compound, ...]:
    found: list[Compound] = []
    words: list[str] = []
    for word, role in (*_words(span), ("", Role.OTHER)):
        if role is Role.NOUN or (words and role is Role.SUFFIX):
            words.append(word)
        elif words:
            if _is_term("".join(words)):
                found.append(tuple(words))
            words = []
    return tuple(found)


def _words(span: str) -> Iterator[tuple[str, Role]]:
    """A word seldom crosses from one script to another, and the parts recur more than the whole."""
    for digits, part, foreign in SCRIPTS.findall(span):
        if foreign:
            is_term = is_content(foreign) or (foreign.isupper() and len(foreign) < len(span))
            yield foreign, Role.NOUN if is_term else Role.OTHER
        else:
            yield from _tagged("1" * bool(digits) + part)  # The number makes 年 a counter.


@lru_cache(maxsize=1 << 18)
def _tagged(text: str) -> tuple[tuple[str, Role], ...]:
    with _LOCK:
        tokens = [token for token in _tokenizer().tokenize(text) if not isinstance(token, str)]
        return tuple((each.surface, _role(each.surface, each.part_of_speech)) for each in tokens)


def _role(word: str, part_of_speech: str) -> Role:
    if part_of_speech.startswith((*NOUNS, PREFIX)) and word.isalpha():
        return Role.NOUN
    return Role.SUFFIX if part_of_speech.startswith(SUFFIXES) else Role.OTHER


@cache
def _tokenizer() -> "Tokenizer":
    from janome.tokenizer import Tokenizer  # An English bank need not load the dictionary.

    return Tokenizer()
