"""Check a pasted working: the first wrong claim, what kind of slip it is, and what only carries it forward."""

from khata.marking.working.checking import check, check_working
from khata.marking.working.report import Line, Report

__all__ = ["Line", "Report", "check", "check_working"]
