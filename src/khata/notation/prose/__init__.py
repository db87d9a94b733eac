"""Read a working, which mixes mathematics with words, into chains of sides: `a = b ≈ c`.

`passages` cuts the text into lines, `tidying` joins and sets aside tokens, and `chains` parts words from mathematics.
"""

from khata.notation.prose.chains import EARLIER, Chain, Link, Side, read_chains
from khata.notation.prose.passages import Passage, passages

__all__ = ["EARLIER", "Chain", "Link", "Passage", "Side", "passages", "read_chains"]
