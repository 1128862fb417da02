from itembank.models.banks import Bank, Category
from itembank.models.indexes import BankIndex, DuplicatePair, ItemAnalysis
from itembank.models.items import BankItem, ItemFile, ItemTag, ItemVersion
from itembank.models.proposals import Acceptance, Proposal, ProposalStep
from itembank.models.transfers import BankExport, BankImport

__all__ = [
    "Acceptance",
    "Bank",
    "BankExport",
    "BankImport",
    "BankIndex",
    "BankItem",
    "Category",
    "DuplicatePair",
    "ItemAnalysis",
    "ItemFile",
    "ItemTag",
    "ItemVersion",
    "Proposal",
    "ProposalStep",
]
