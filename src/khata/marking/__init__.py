"""Judging a learner's numbers: final answers with `mark`, and lines of working with `check`."""

from khata.marking.marks import VERDICTS, Mark, Marks, Wanted, mark
from khata.marking.working import Report, check

__all__ = ["VERDICTS", "Mark", "Marks", "Report", "Wanted", "check", "mark"]
