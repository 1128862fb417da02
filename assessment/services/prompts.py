"""Questions taken from an item bank, and the files that a question shows."""

from collections.abc import Mapping

from django.db.models import QuerySet

from assessment.models import PromptFile, Task
from evenmark.models import Course
from itembank.content import folded, unpack
from itembank.items import ItemType
from itembank.markup import plain_text, sanitised
from itembank.models import BankItem, ItemVersion
from itembank.services.items import whole_item

MOST_WORDS = 20


def usable_items(course: Course, search: str = "") -> QuerySet[BankItem]:
    """Other types are left out, since the text of a cloze question holds its answers."""
    items = BankItem.objects.filter(bank__course=course).exclude(state=BankItem.State.RETIRED)
    for word in folded(search).split()[:MOST_WORDS]:
        items = items.filter(search_text__contains=word)
    return items.exclude(type=ItemType.OTHER)


def item_prompt(version: ItemVersion) -> str:
    """The question and any options. They are sorted, since files often put the right one first."""
    item = unpack(version.content)
    if item.type != ItemType.CHOICE:
        return item.stem
    options = sorted((each.text for each in item.choices), key=plain_text)
    return "\n".join(
        [f"<div>{item.stem}</div>", "<ol>", *(f"<li>{o}</li>" for o in options), "</ol>"]
    )


def item_files(version: ItemVersion) -> dict[str, bytes]:
    return {image.name: image.content for image in whole_item(version).images}


def keep_files(task: Task, offered: Mapping[str, bytes]) -> None:
    """Keep just the files that the task's question shows, so none from an item's feedback."""
    shown: set[str] = set()

    def note(name: str) -> str:
        shown.add(name)
        return "data:,"

    sanitised(task.prompt, note)
    task.prompt_files.exclude(name__in=shown - offered.keys()).delete()
    PromptFile.objects.bulk_create(
        PromptFile(task=task, name=name, content=offered[name]) for name in shown & offered.keys()
    )
