"""Tests that are assembled from a bank: their forms, and the places in those."""

from django.db.models import QuerySet

from evenmark.api import (
    JOB,
    Call,
    Started,
    address,
    api,
    cancels,
)
from evenmark.models import Job, User
from itembank.api.assembly_shapes import (
    AssembledFormSerializer,
    AssemblySerializer,
    BlueprintSerializer,
    FormsToExportSerializer,
    HoldingSerializer,
    NewAssemblySerializer,
    PinSerializer,
    ReplacementSerializer,
    SwapSerializer,
    WordsSerializer,
)
from itembank.api.bank_exports import BankExportSerializer
from itembank.models import Assembly, Bank, BankExport, BankItem, FormItem
from itembank.services import assemblies, swapping
from itembank.services.assembled import Form, assembled_forms, export_forms
from itembank.services.blueprints import Blueprint
from itembank.services.categories import category_tree
from itembank.services.holding import set_holding


@api.list("banks/<int:bank_id>/tests/", AssemblySerializer)
def list_assemblies(call: Call, bank_id: int) -> QuerySet[Assembly]:
    """List the tests that were assembled from a bank, newest first."""
    return call.find(Bank, bank_id).assemblies.all()


@api.post("banks/<int:bank_id>/tests/", JOB, body=NewAssemblySerializer)
def create_assembly(call: Call, bank_id: int) -> Started:
    """Start assembling a test. A 400, or the failed job's error, says which demand to relax."""
    bank = call.find(Bank, bank_id)
    return _started(
        assemblies.create_assembly(bank, call.sent["name"], _blueprint(call), call.user)
    )


@api.get("tests/<int:assembly_id>/", AssemblySerializer)
def read_assembly(call: Call, assembly_id: int) -> Assembly:
    """Read a test."""
    return call.find(Assembly, assembly_id)


@api.post("tests/<int:assembly_id>/again/", JOB, body=BlueprintSerializer)
def reassemble(call: Call, assembly_id: int) -> Started:
    """Assemble a test again. Pinned items keep their places."""
    assembly = call.find(Assembly, assembly_id)
    return _started(assemblies.reassemble(assembly, assembly.name, _blueprint(call), call.user))


@api.put("tests/<int:assembly_id>/holding/", AssemblySerializer, body=HoldingSerializer)
def hold_items(call: Call, assembly_id: int) -> Assembly:
    """Hold a test's items out of practice, or free them once the exam is over."""
    assembly = call.find(Assembly, assembly_id)
    set_holding(assembly, call.sent["holds_items"], call.user)
    return assembly


@api.delete("tests/<int:assembly_id>/")
def delete_assembly(call: Call, assembly_id: int) -> None:
    """Delete a test, which frees its items."""
    assemblies.delete_assembly(call.find(Assembly, assembly_id), call.user)


@api.list("tests/<int:assembly_id>/forms/", AssembledFormSerializer)
def list_assembled_forms(call: Call, assembly_id: int) -> list[Form]:
    """List a test's forms, each with its places."""
    assembly = call.find(Assembly, assembly_id)
    return assembled_forms(assembly, category_tree(assembly.bank))


@api.post(
    "tests/<int:assembly_id>/exports/",
    BankExportSerializer,
    body=FormsToExportSerializer,
    status=201,
)
def create_forms_export(call: Call, assembly_id: int) -> BankExport:
    """Write one form or all to a file, each as a category, and learn what the file lacks."""
    assembly = call.find(Assembly, assembly_id)
    return export_forms(assembly, call.sent.get("form"), call.sent["format"], call.user)


@api.put("test-items/<int:formitem_id>/pin/", None, body=PinSerializer)
def pin_item(call: Call, formitem_id: int) -> None:
    """Pin the item in a place, or unpin it."""
    swapping.set_pinned(call.find(FormItem, formitem_id), call.sent["pinned"], call.user)


@api.post("test-items/<int:formitem_id>/keep/", None)
def keep_edited_item(call: Call, formitem_id: int) -> None:
    """Keep an item that was edited after it was picked."""
    swapping.accept_edit(call.find(FormItem, formitem_id), call.user)


@api.list(
    "test-items/<int:formitem_id>/replacements/", ReplacementSerializer, query=WordsSerializer
)
def list_replacements(call: Call, formitem_id: int) -> list[BankItem]:
    """List the few best items that could take a place with every demand still met."""
    return swapping.replacements_for(call.find(FormItem, formitem_id), call.query["search"])


@api.post("test-items/<int:formitem_id>/swap/", None, body=SwapSerializer)
def swap_item(call: Call, formitem_id: int) -> None:
    """Put another item in a place, and pin it. One that would break a demand is refused."""
    swapping.swap_item(call.find(FormItem, formitem_id), call.sent["item"], call.user)


@cancels(assemblies.ASSEMBLE_JOB)
def _cancel(job: Job, author: User) -> None:
    for assembly in Assembly.objects.filter(job=job):
        assemblies.cancel_assembling(assembly, author)


def _blueprint(call: Call) -> Blueprint:
    asked = {name: value for name, value in call.sent.items() if name != "name"}
    asked["quotas"] = [(quota["category"], quota["count"]) for quota in asked["quotas"]]
    return Blueprint(**asked)


def _started(assembly: Assembly) -> Started:
    assert assembly.job, "It has just been started."
    return Started(assembly.job, address("list_assembled_forms", assembly))
