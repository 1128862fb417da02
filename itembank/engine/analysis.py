"""The slow work on one item, done once and kept: its terms and its embedding."""

import json
import os
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Self

from itembank.engine.embedding import embedder, is_english, model_files
from itembank.engine.passages import Passage, read_passage
from itembank.engine.progress import Tick, unwatched
from itembank.engine.results import Question

FORMAT = 2
"""Raise it whenever the same item would be analysed differently."""
MOST_THREADS, BATCH = 8, 64


@dataclass(frozen=True, slots=True)
class Analysis:
    stem: Passage
    right: Passage
    """The right answers, one on each line."""
    wrong: Passage
    images: str = ""
    embedding: bytes = b""
    """Empty for a Japanese item, and where embeddings are not installed."""

    @property
    def passages(self) -> tuple[Passage, Passage, Passage]:
        return self.stem, self.right, self.wrong

    def to_bytes(self) -> bytes:
        text = json.dumps([*self.passages, self.images], ensure_ascii=False, separators=(",", ":"))
        return bytes([FORMAT]) + zlib.compress(text.encode() + b"\n" + self.embedding)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        if content[:1] != bytes([FORMAT]):
            raise ValueError("This analysis is of another format. Analyse the item again.")
        fields, _, embedding = zlib.decompress(content[1:]).partition(b"\n")
        *passages, images = json.loads(fields)
        stem, right, wrong = (
            Passage(text, tuple(map(tuple, compounds))) for text, compounds in passages
        )
        return cls(stem, right, wrong, images, embedding)


def analysis_version() -> str:
    """Keep it beside stored analyses and indexes, and make them again when it has changed."""
    return f"{FORMAT}+semantic" if model_files() else f"{FORMAT}"


def analyse_each(
    questions: Sequence[Question], semantic: bool = True, tick: Tick = unwatched
) -> list[Analysis]:
    analyses: list[Analysis] = []
    # ONNX Runtime works outside the interpreter's lock.
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        for start in range(0, len(questions), BATCH):
            tick(start / len(questions))
            batch = [_read(question) for question in questions[start : start + BATCH]]
            analyses += _embedded(batch, pool) if semantic else batch
    return analyses


def _read(question: Question) -> Analysis:
    right, wrong = (
        "\n".join(" ".join(answer.split()) for answer in answers)
        for answers in (question.right, question.wrong)
    )
    return Analysis(
        read_passage(question.stem),
        read_passage(right),
        read_passage(wrong, roughly=True),
        question.images,
    )


def _embedded(batch: list[Analysis], pool: ThreadPoolExecutor) -> list[Analysis]:
    texts = [f"{each.stem.text} {each.right.text}" for each in batch]
    english = list(filter(is_english, dict.fromkeys(texts)))
    if not english or not (files := model_files()):
        return batch
    found = dict(zip(english, pool.map(embedder(files), english), strict=True))
    return [replace(a, embedding=found.get(t, b"")) for a, t in zip(batch, texts, strict=True)]
