from itembank.models.banks import Bank, Category
from itembank.models.drills import Drill, DrillTally, DrillTurn, OpenItem
from itembank.models.estimates import BankEstimates
from itembank.models.forms import Assembly, FormItem
from itembank.models.indexes import BankIndex, DuplicatePair, ItemAnalysis
from itembank.models.items import BankItem, ItemFile, ItemTag, ItemVersion
from itembank.models.proposals import Acceptance, Proposal, ProposalStep
from itembank.models.statistics import (
    Answer,
    AnswerImport,
    AnswerUpload,
    Calibration,
    ItemRuling,
    ItemStatistics,
)
from itembank.models.transfers import BankExport, BankImport

__all__ = [
    "Acceptance",
    "Answer",
    "AnswerImport",
    "AnswerUpload",
    "Assembly",
    "Bank",
    "BankEstimates",
    "BankExport",
    "BankImport",
    "BankIndex",
    "BankItem",
    "Calibration",
    "Category",
    "Drill",
    "DrillTally",
    "DrillTurn",
    "DuplicatePair",
    "FormItem",
    "ItemAnalysis",
    "ItemFile",
    "ItemRuling",
    "ItemStatistics",
    "ItemTag",
    "ItemVersion",
    "OpenItem",
    "Proposal",
    "ProposalStep",
]
