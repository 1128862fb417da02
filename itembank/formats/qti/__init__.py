"""QTI: reads 1.2, 2.x and 3.0, and writes the 1.2 package that Canvas takes."""

from itembank.formats.qti.reading import is_qti, read_qti
from itembank.formats.qti.writing import write_qti

__all__ = ["is_qti", "read_qti", "write_qti"]
