"""Papers, keys, the book and the formula sheet as PDF, typeset by Typst."""

from khata.export.pdf.papers import HAND_OUT, TEACHER, exam_files, printed_files
from khata.export.pdf.reading import book, formula_sheet

__all__ = ["HAND_OUT", "TEACHER", "book", "exam_files", "formula_sheet", "printed_files"]
