"""Read a working, which mixes mathematics with words, into chains of sides: `a = b ≈ c`.

`passages` cuts the text into lines and `rows` a table's into cells. `tidying` joins and sets aside tokens, `roles`
says what each word is where it stands, and `chains` gathers the result into `sides`.
"""

from khata.notation.prose.chains import read_chains
from khata.notation.prose.passages import Passage, passages
from khata.notation.prose.rows import cells
from khata.notation.prose.sides import EARLIER, EQUALITIES, Chain, Link, Side

__all__ = ["EARLIER", "EQUALITIES", "Chain", "Link", "Passage", "Side", "cells", "passages", "read_chains"]
