from dataclasses import replace

from itembank.services.categories import category_tree
from itembank.services.items import save_item, whole_item


def places(bank):
    tree = category_tree(bank)
    return ["/".join(tree.path(item.category_id)) for item in bank.items.all()]


def paths(outline):
    return sorted("/".join(outline.path(key)) for key in outline.nodes)


def latest(row):
    return whole_item(row.versions.first())


def edit(row, author, **changes):
    row.refresh_from_db()
    return save_item(row.bank, row, replace(latest(row), **changes), row.version, author)


def values_of(*forms):
    """What a browser would post if nothing were touched."""
    fields = [field for form in forms for field in form]
    return {
        field.html_name: str(field.value()).replace("\n", "\r\n")
        for field in fields
        if field.value() is not None and field.value() is not False
    }
