"""The world's practice: the writer has answered one question, which has a picture."""

from dataclasses import replace

from itembank.desk.presenting import Presentation
from itembank.items import Choice, Image, Item, ItemType
from tests.drills import ask, open_bank, reply


def furnish_drills(course, word, users):
    stem = f'{word} figure? <img src="images/{word}.png">'
    item = Item("", ItemType.CHOICE, stem, choices=(Choice(word, 1), Choice("no")))
    item = replace(item, images=(Image(f"{word}.png", f"{word} picture".encode()),))
    bank = open_bank(course, users["teacher"], item, name=f"{word} revision")
    turn = reply(ask(bank, users["writer"]))
    stem = Presentation(turn, lambda _turn, token: token).question.stem
    return {"drillturn_id": turn.pk, "file_token": stem.split('"')[1]}
