"""One side of a claim: an expression, the words around it, and each way in which it might be parsed."""

from collections.abc import Container
from enum import StrEnum

from khata.notation import vocabulary as words
from khata.notation.errors import Unreadable
from khata.notation.functions import function_named
from khata.notation.measures import PURE, measure
from khata.notation.parser import Tree, parse
from khata.notation.phrasing import with_powers_of_ten, with_separators
from khata.notation.prose.tidying import OPERATORS
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, UNIT, Token

EARLIER = "…"  # the name of the value that a side such as `+ 512` carries on from


class Link(StrEnum):
    """What joins a side to the one before it."""

    NONE = ""
    EQUALS = "="
    ROUGHLY = "≈"
    LESS = "<"
    MORE = ">"
    AT_MOST = "≤"
    AT_LEAST = "≥"
    DIFFERS = "≠"
    ARROW = "→"
    SAYS = "is"
    COMMENT = "#"
    ECHO = "()"  # restated beside it: 16,384,000 (~16.4M)


EQUALITIES = (Link.EQUALS, Link.ROUGHLY)


class Side:
    """`before` and `after` are the words around it. `tree` is None if it cannot be parsed."""

    __slots__ = (
        "after",
        "before",
        "carries_on",
        "cut",
        "echo",
        "has_noun",
        "link",
        "others",
        "restart",
        "sentence",
        "stands_apart",
        "tokens",
        "tree",
    )

    def __init__(self, link: Link, sentence: int) -> None:
        self.link, self.sentence = link, sentence
        self.tokens: list[Token] = []
        self.before: list[str] = []
        self.after: list[str] = []
        self.tree: Tree | None = None
        self.others: list[Tree] = []  # less likely ways to parse it
        self.restart = 0  # where a new expression may begin within it: 72 + pointwise 8 × 16
        self.carries_on = False  # it opens with a sign, and so takes up an earlier value
        self.cut = False  # it touches something unread, and so may be part of a larger expression
        self.stands_apart = True  # no word runs straight into it
        self.has_noun = False
        self.echo: Side | None = None

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def quantity(self) -> Tree | None:
        """`42h` or `196 ta` as a plain amount, though so short a word was taken for a name."""
        number, word = self.tokens[0], self.tokens[-1]
        if len(self.tokens) != 2 or (number.kind, word.kind) != (NUMBER, NAME):
            return None
        is_noun = word.gap and len(word.text) == 2 and word.text.isalpha()
        return _parsed([number, word.turned(UNIT, word.text)]) if is_noun or word.text in ("h", "d") else None

    def __str__(self) -> str:
        """The side as it was read, without its words."""
        return "".join([" " + token.text if token.gap else token.text for token in self.tokens]).lstrip()

    def parse(self) -> None:
        first = self.tokens[0]
        if len(self.tokens) == 1 and first.kind in (NUMBER, NAME):
            self.tree = Tree(first.kind, first.text, (), first.start, first.end)
            return
        texts = {token.text for token in self.tokens}
        if "m" in texts or "s" in texts:
            self.tokens = _with_letters(self.tokens)
        likeliest, *others = self._ways()
        self.tree = _parsed(likeliest, texts)
        if others:
            self.others = [tree for tokens in others if (tree := _parsed(tokens, texts))]

    def _ways(self) -> list[list[Token]]:
        """The tokens that may be meant, the likeliest first."""
        tokens = self.tokens
        ways = self._with_leading_sign() if tokens[0].kind in OPERATORS else [tokens]
        if tokens[-1].kind == UNIT and len(tokens) > 3 and tokens[0].kind not in "+×*/·":
            self._add_unit_of_whole(ways)
        if self.link and len(tokens) > 3 and tokens[2].text == "of":  # = 25% of 8 GB
            ways.append(tokens[:2])
        if self._opens_with_ordinal():
            ways.append(tokens[2:] if tokens[1].kind == "-" else tokens[1:])
        if self.restart:
            ways.append(tokens[self.restart :])
        if tokens[-1].kind == ")" and (remark := _last_brackets(tokens)):
            explains_value = remark <= 3 and self.link is not Link.NONE
            ways.insert(0 if explains_value else 1, tokens[:remark])
        return ways

    def _with_leading_sign(self) -> list[list[Token]]:
        """A sign with nothing to its left is a number's own, a list's bullet, or takes up an earlier value."""
        tokens, sign = self.tokens, self.tokens[0].kind
        if (sign in "+-" and self.link not in (Link.NONE, Link.ARROW)) or (sign, tokens[1].kind) == ("/", NAME):
            return [tokens]
        carried = [tokens[0].turned(NAME, EARLIER), *tokens]
        if sign == "-":
            return [tokens[1:], tokens, carried] if tokens[1].gap else [tokens, carried]
        self.carries_on = True
        return [carried, tokens[1:]] if sign in "+*·" else [carried]

    def _add_unit_of_whole(self, ways: list[list[Token]]) -> None:
        """In 5376 / 1024 GiB the unit is the quotient's, where in 0.4 s + 25 ms it is the last number's."""
        *body, unit = ways[0]
        is_only = not any(token.kind == UNIT for token in body)
        if measure(unit.text).dimension != PURE and any(token.kind in ("/", "+", "-") for token in body):
            whole = [body[0].turned("("), *body, body[-1].turned(")"), unit]
            ways.insert(0 if is_only and self.link else 1, whole)

    def _opens_with_ordinal(self) -> bool:
        """Layer 1 - 784 × 256."""
        if not self.before or self.before[-1] not in words.NUMBERED or len(self.tokens) < 3:
            return False
        number, following = self.tokens[:2]
        return number.kind == NUMBER and following.kind in ("-", "(") and following.gap > 0


Chain = list[Side]


def _with_letters(tokens: list[Token]) -> list[Token]:
    """Among other symbols, the m of 0.9m is no million, and the s of 2s no second."""
    letters = [token for token in tokens if token.kind == UNIT and not token.gap and token.text in ("m", "s")]
    names = (token.text for token in tokens if token.kind == NAME)
    if not letters or not any(words.is_symbol(name) and not function_named(name) for name in names):
        return tokens
    algebra = set(letters)
    return [token.turned(NAME, token.text) if token in algebra else token for token in tokens]


def _last_brackets(tokens: list[Token]) -> int:
    """Where the closing brackets open, if they stand apart and so may explain a value: 512 (2 × 256)."""
    depth = 0
    for at in range(len(tokens) - 1, 0, -1):
        depth += (tokens[at].kind in CLOSERS) - (tokens[at].kind in OPENERS)
        if not depth:
            return at if tokens[at].gap and tokens[at - 1].kind in (NUMBER, UNIT, ")", "]") else 0
    return 0


def _parsed(tokens: list[Token], texts: Container[str] = ()) -> Tree | None:
    """`texts` are those of the tokens as typed, which tell what rephrasing is worth trying."""
    if "10" in texts and "^" in texts:
        tokens = with_powers_of_ten(tokens)
    if "[" in texts or "(" in texts:
        tokens = with_separators(tokens)
    try:
        return parse(tokens)
    except Unreadable:
        return None
