"""English words: which carry knowledge, and which are forms of one another."""

from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

LONGEST_STEMMED = 30

_GRAMMAR = """
a about above across after again against all almost along already also although always am among an
and another any anything are around as at be because been before being below between both but by
can cannot could did do does doing done down during each either else enough etc even ever every few
for from further had has have having he her here hers herself him himself his how however i if in
into is it its itself just least less ll many may me might more most much must my neither never no
none nor not now of off often on once one only onto or other others our out over own per rather re
same shall she should since so some someone something such than that the their theirs them
themselves then there therefore these they this those though through thus to too toward towards
under until up upon us ve very via was we were what whatever when where whether which while who
whom whose why will with within without would yet you your
aren couldn didn doesn don hasn haven isn shouldn wasn weren won wouldn
"""
_STOCK = """
according answer answers apply appropriate best called choice choices choose considered correct
correctly describe described describes example examples except explain false following given
incorrect known likely option options question questions refer refers regarding select statement
statements true use used uses using usually yes
"""
STOP_WORDS = frozenset((_GRAMMAR + _STOCK).split())


def is_content(word: str) -> bool:
    """Capitals make an acronym of a two-letter stop word: IT, AM, US."""
    if len(word) < 2 or not any(map(str.isalpha, word)):
        return False
    return word.lower() not in STOP_WORDS or word in ("AM", "IT", "US", "WHO")


@lru_cache(maxsize=1 << 18)
def root(word: str) -> str:
    """The form under which a word of either language is counted."""
    if word.isascii() and len(word) <= LONGEST_STEMMED:
        return str(EnglishStemmer().stemWord(word.lower()))  # A stemmer is not thread-safe.
    # サーバー and サーバ are one word.
    return word.casefold().removesuffix("ー") if len(word) > 3 else word.casefold()
