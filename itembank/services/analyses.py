"""Each item's analysis: read from the database, or made once and then kept."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from itembank.content import pack, unpack_lightly
from itembank.engine.analysis import Analysis, analyse_each, analysis_version
from itembank.engine.options import OnProgress
from itembank.engine.questions import question_of
from itembank.engine.results import Question
from itembank.items import Item
from itembank.models import Bank, ItemAnalysis
from itembank.services.banks import batches, in_use
from itembank.services.items import contents


def kept_analyses(ids: Iterable[int]) -> dict[int, Analysis]:
    """Without any that another version of Evenmark stored in a form that this one cannot read."""
    found = {}
    for batch in batches(ids):
        for pk, content in ItemAnalysis.objects.filter(item__in=batch).values_list(
            "item", "content"
        ):
            with suppress(ValueError):
                found[pk] = Analysis.from_bytes(bytes(content))
    return found


def questions_of(bank: Bank, ids: Iterable[int]) -> list[Question]:
    """Named by the items' own keys, as everything that goes to the engine is."""
    stored = contents(bank, wanted := list(ids))
    return [replace(question_of(unpack_lightly(stored[pk])), id=str(pk)) for pk in wanted]


def draft_question(item: Item) -> Question:
    """An unsaved item, read just as it will be once it is saved."""
    return question_of(unpack_lightly(pack(item)))


def analyse_draft(item: Item) -> Analysis:
    return analyse_each([draft_question(item)])[0]


class Analyses:
    """For a job: the analyses of the items in use, of which it makes only the missing ones."""

    def __init__(self, bank: Bank, on_progress: OnProgress) -> None:
        # The engine's entry points load numba and gensim, which web processes can do without.
        from itembank.engine.api import analyse

        self.engine = analysis_version()
        self.digests = dict(in_use(bank).values_list("pk", "digest"))
        kept = ItemAnalysis.objects.filter(item__bank=bank, engine=self.engine)
        analysed = dict(kept.values_list("item", "digest"))
        missing = [pk for pk, digest in self.digests.items() if analysed.get(pk) != digest]
        made = analyse(questions_of(bank, missing), on_progress) if missing else []
        self._loaded = dict(zip(missing, made, strict=True))
        self._unsaved = [
            ItemAnalysis(
                item_id=pk, digest=self.digests[pk], engine=self.engine, content=each.to_bytes()
            )
            for pk, each in self._loaded.items()
        ]

    def of(self, ids: Iterable[int | str]) -> dict[str, Analysis]:
        keys = [int(each) for each in ids]
        self._loaded |= kept_analyses(key for key in keys if key not in self._loaded)
        return {str(key): self._loaded[key] for key in keys}

    def save(self) -> None:
        ItemAnalysis.objects.bulk_create(
            self._unsaved,
            update_conflicts=True,
            unique_fields=["item"],
            update_fields=["digest", "engine", "content"],
        )
