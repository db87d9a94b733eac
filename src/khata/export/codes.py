"""Paper codes such as KTM-RWD: four letters that name a paper, and two that check them.

Any two codes differ in at least three places, so one or two wrong letters, or a swap, never give another paper's.
"""

import hmac
import re
from collections.abc import Iterable

# Consonants spell no words, and no spreadsheet takes them for a number or a date. The checks need a prime many.
LETTERS = "BCDFGHJKLMNPRSTWXYZ"
NAMING = 4


def paper_code(seed: str, paper: str) -> str:
    """A keyed hash of whatever describes the paper, so it says nothing of the seed."""
    digest = hmac.digest(seed.encode(errors="replace"), paper.encode(), "sha256")
    naming = [int.from_bytes(digest[4 * n : 4 * n + 4]) for n in range(NAMING)]
    checks = [sum(naming), sum(place * digit for place, digit in enumerate(naming, 1))]
    letters = "".join(LETTERS[digit % len(LETTERS)] for digit in (*naming, *checks))
    return f"{letters[:3]}-{letters[3:]}"


def tidied(typed: str) -> str:
    """A code as it is printed, however it was spaced or capitalised."""
    letters = re.sub(r"[\W_]", "", typed).upper()
    return f"{letters[:3]}-{letters[3:]}" if len(letters) == NAMING + 2 else letters


def probably_meant(typed: str, codes: Iterable[str]) -> str | None:
    """The one code that is a single slip away: a letter changed, added or dropped, or two neighbours swapped."""
    letters = tidied(typed[:40]).replace("-", "")
    slips = _shortened(letters)
    near = [code for code in codes if not slips.isdisjoint(_shortened(code.replace("-", "")))]
    return near[0] if len(near) == 1 else None


def _shortened(letters: str) -> set[str]:
    return {letters[:n] + letters[n + 1 :] for n in range(len(letters) + 1)}
