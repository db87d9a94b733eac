"""Check a pasted working: the first wrong claim, what kind of slip it is, and what only carries it forward.

`reading` goes through the text, and `hearing` through one line of it. A line is chains, which `threads` follows.
Each side of a link is worked out by `amounts`; `readings` looks for a way in which the two are equal; if there is
none, `certainty` says whether that makes the claim wrong and `findings` says where and why. `against` then holds
the values that the working came to against a calculation's own.
"""

from khata.marking.working.checking import check, check_working
from khata.marking.working.report import Line, Report

__all__ = ["Line", "Report", "check", "check_working"]
