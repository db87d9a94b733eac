"""Mark a class: a blank sheet for its answers, and then a sheet of marks and reasons."""

from khata.export.grading.answers import blank_sheet
from khata.export.grading.scripts import Graded, grade
from khata.export.grading.verdicts import SHARES

__all__ = ["SHARES", "Graded", "blank_sheet", "grade"]
