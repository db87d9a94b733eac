"""Part a line's words from its mathematics, giving chains of sides and how each side is linked to the one before.

    line  = chain {break chain}
    chain = side {link side}                 link = "=" | "≈" | "<" … | "→" | "#" | words that say "is"
    side  = words expression words

Within an expression, a word is a sign (times), a function, a name, or the noun of the number before it (28 layers).
Any other word ends the side.
"""

from collections.abc import Container
from enum import Enum

from khata.notation.errors import Unreadable
from khata.notation.functions import function_named
from khata.notation.measures import SECONDS, is_measure, measure
from khata.notation.parser import Tree, parse
from khata.notation.phrasing import OPERAND_ENDS, unit_at, with_powers_of_ten, with_separators
from khata.notation.prose import vocabulary as words
from khata.notation.prose.tidying import ASIDE, OPERATORS, RELATIONS, STRAY, UNKNOWN, Aside, tidied
from khata.notation.prose.vocabulary import is_symbol, name_key, word_key
from khata.notation.tokens import CLOSERS, END, NAME, NUMBER, OPENERS, UNIT, Token

EARLIER = "…"  # the name of the value that a side such as `+ 512` carries on from
MOST_NOUNS = 5  # words that may stand between a number and the next sign
MOST_ASIDES = 3  # within one another

_VALUE_STARTS = frozenset({NUMBER, "√", "Σ", "Π", *OPENERS})
_SPOILERS = frozenset({UNKNOWN, "…", "±", "∞", "&", "_", "'", "°", "%", "!", "∩", "∪", "∫"})
_FOLLOW_NAME = OPERATORS | RELATIONS | CLOSERS | {"ᵀ", "|", "‖", UNKNOWN}
_STOPS = frozenset({".", "?", "!", ";", "\n"})


class Link(Enum):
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


class Side:
    """An expression with the words around it. `tree` is None if it cannot be parsed."""

    __slots__ = ("after", "before", "cut", "echo", "lead", "link", "others", "sentence", "tokens", "tree")

    def __init__(self, link: Link, before: list[str], sentence: int) -> None:
        self.link, self.before, self.sentence = link, before, sentence
        self.tokens: list[Token] = []
        self.after: list[str] = []
        self.tree: Tree | None = None
        self.lead = ""  # a sign with nothing to its left: the side carries on from an earlier value
        self.others: list[Tree] = []  # less likely ways to parse it
        self.cut = False  # it touches something unread, so it may be part of a larger expression
        self.echo: Side | None = None

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    def __str__(self) -> str:
        """The side as it was read, without its words."""
        return "".join([" " + token.text if token.gap else token.text for token in self.tokens]).lstrip()

    def __repr__(self) -> str:
        return f"{self.link.value} {self.before} {self.lead}{self.tree} {self.after}{' cut' * self.cut}"


Chain = list[Side]


def read_chains(tokens: list[Token], known: Container[str], link: Link = Link.NONE) -> tuple[list[Chain], list[str]]:
    """A line's chains, and all its words. A chain whose first side has a link carries on from an earlier line."""
    reader = _Reader(tidied(tokens, known), known, link, MOST_ASIDES)
    return reader.read(), reader.heard


class _Reader:
    def __init__(self, tokens: list[Token], known: Container[str], link: Link, asides: int) -> None:
        end = Token(END, "", 0, 0, 1)
        self.tokens, self.at, self.known, self.asides = [*tokens, end, end, end], 0, known, asides
        self.chains: list[Chain] = []
        self.chain: Chain = []
        self.heard: list[str] = []
        self.depth = self.sentence = self.label_at = 0
        self.trailing: list[str] | None = None  # where words go that still follow the last side
        self.side = Side(link, [], 0)
        self.bars = sum(token.kind == "|" for token in tokens) % 2 == 0

    def read(self) -> list[Chain]:
        tokens = self.tokens
        while (token := tokens[self.at]).kind != END:
            self.at += 1
            kind = token.kind
            if kind == NUMBER:
                self.value(token)
            elif kind in OPERATORS:
                self.operator(token)
            elif kind == NAME:
                self.word_after_operand(token) if self.has_operand() else self.word_for_operand(token)
            elif kind in RELATIONS:
                self.relation(token)
            elif kind in _VALUE_STARTS:
                self.value(token)
                self.depth += kind in OPENERS
            elif kind in CLOSERS:
                self.depth -= 1
                self.side.tokens.append(token)
            elif isinstance(token, Aside):
                self.aside(token)
            else:
                self.mark(token)
        self.close()
        return [*self.chains, self.chain] if self.chain else self.chains

    # Where we are

    def has_operand(self) -> bool:
        maths = self.side.tokens
        return bool(maths) and (maths[-1].kind in OPERAND_ENDS or (maths[-1].kind in "|‖" and len(maths) > 2))

    def is_known(self, token: Token) -> bool:
        return name_key(token.text) in self.known

    def starts_value(self, at: int) -> bool:
        token, following = self.tokens[at], self.tokens[at + 1]
        if token.kind == "-":
            return not following.gap and following.kind in (NUMBER, "(")
        return token.kind in _VALUE_STARTS or (token.kind == NAME and self.is_applied(at))

    def is_applied(self, at: int) -> bool:
        """Whether a name is a function at work: `mean(x)` and `ln 2` are, `mean = 2` and `sum 3 + 4` are not."""
        token, following = self.tokens[at], self.tokens[at + 1]
        if following.kind == "(" and not following.gap:
            return True
        if not function_named(token.text) or following.gap > 1:
            return False
        if word_key(token.text) in ("ln", "log", "exp", "sqrt", "tanh", "sin", "cos") or token.text[:3] == "log":
            return following.kind in _VALUE_STARTS or (following.kind == NAME and is_symbol(following.text))
        if following.kind == NAME:
            return bool(self.side.tokens or self.side.link.value) and is_symbol(following.text)
        return following.kind in ("(", "[") and not self.is_known(token)

    # Sides and chains

    def close(self, link: Link = Link.NONE) -> None:
        """End the side in hand, if there is one, and start the next."""
        side = self.side
        if side.tokens:
            self.trailing = side.after
            _finish(side, self.label_at)
            if side.tokens:
                if side.link is Link.NONE:
                    side.link = self.spoken_link(side)
                if side.link is Link.NONE and self.chain:
                    self.chains.append(self.chain)
                    self.chain = []
                self.chain.append(side)
        self.side, self.label_at = Side(link, [], self.sentence), 0

    def spoken_link(self, side: Side) -> Link:
        """`3 × 4, which comes to about 12`."""
        if not (self.chain and side.before and self.chain[-1].sentence == side.sentence):
            return Link.NONE
        says = [word in words.SAYS or word in words.ROUGHLY for word in side.before]
        if any(says) and all(
            word in words.FILLERS or says[at] for at, word in enumerate(side.before) if at > 1 or any(says[: at + 1])
        ):
            return Link.SAYS
        return Link.SAYS if side.before[-1] in ("or", "করলে", "বা") and len(side.before) < 3 else Link.NONE

    def stop(self) -> None:
        self.close()
        self.sentence = self.side.sentence = self.sentence + 1
        self.trailing = None

    def word(self, token: Token) -> None:
        if self.side.tokens:
            self.close()
        key = word_key(token.text)
        self.heard.append(key)
        self.side.before.append(key)
        if self.trailing is not None:
            self.trailing.append(key)
        if (key in words.ROUGHLY or key in ("i.e", "e.g", "vs")) and self.tokens[self.at].kind == ".":
            self.at += 1

    # What each kind of token does

    def value(self, token: Token) -> None:
        maths = self.side.tokens
        if maths and not self.depth and maths[-1].kind in OPERAND_ENDS:
            last = maths[-1]
            if last.kind == UNIT and measure(last.text).dimension == SECONDS and self.is_time(self.at):
                maths.append(token.turned("+"))  # 1 h 30 min
            elif token.gap > 1 or (token.kind == NUMBER and last.kind != ")" and not function_named(last.text)):
                self.side.cut = cut = token.gap < 2 and last.kind == NUMBER
                self.close()
                self.side.cut = cut
        self.trailing = None
        self.side.tokens.append(token)

    def is_time(self, at: int) -> bool:
        token = self.tokens[at]
        return token.kind == NAME and measure(token.text).dimension == SECONDS

    def operator(self, token: Token) -> None:
        side, following = self.side, self.tokens[self.at]
        if not self.depth and self.has_operand():
            if following.kind == "=" and not following.gap and len(side.tokens) == 1:  # w -= lr × g
                self.at += 1
                name = side.tokens[0]
                self.close(Link.EQUALS)
                self.side.tokens += [name.turned(NAME, name.text), token, token.turned("(")]
                self.side.lead = "("
                return
            if token.kind == "×" and not token.gap and self.is_comparative(following):
                return side.tokens.append(token.turned(UNIT, "times"))
            if token.kind == "⫽" and token.gap > 1:
                return self.comment()
            if token.kind == "-" and token.gap and (token.gap > 1 and not following.gap or self.opens_remark(self.at)):
                self.close()
                if following.gap:
                    return
        elif token.kind == "⫽" and not side.tokens:
            return self.comment()
        elif not side.tokens and side.before and token.kind == "-" and token.gap and following.gap:
            return None  # a dash after a label
        self.side.tokens.append(token)

    def is_comparative(self, following: Token) -> bool:
        """32× smaller."""
        if following.kind != NAME:
            return following.kind not in _VALUE_STARTS and following.kind != "-"
        return bool(following.gap) and not (
            self.is_known(following) or is_symbol(following.text) or self.is_applied(self.at)
        )

    def opens_remark(self, at: int) -> bool:
        first, second = self.tokens[at : at + 2]
        if first.kind != NAME or not first.gap or is_symbol(first.text) or self.is_known(first):
            return False
        return word_key(first.text) in words.OPENERS | words.SAYS or (second.kind == NAME and second.text != "x")

    def relation(self, token: Token) -> None:
        side, link = self.side, Link(token.kind)
        if self.depth or (side.tokens and not self.has_operand() and token.kind == "≈"):
            return None if token.kind == "≈" else side.tokens.append(token)
        if side.tokens:
            self.close(link)
        elif token.kind == "≈" and (side.link is not Link.NONE or side.before):
            side.before.append("about")
        elif side.link in (Link.NONE, Link.ARROW) or token.kind == "=":
            if side.before and side.link is not Link.COMMENT:  # words alone stand to its left
                side.tokens.append(token.turned(NAME, side.before.pop()))
                self.close(link)
            elif side.link is not Link.COMMENT:
                side.link = link
                side.cut = side.cut or bool(
                    self.chain and self.chain[-1].sentence != self.sentence and self.chain[-1].after
                )
        self.trailing = None

    def comment(self) -> None:
        self.stop()
        self.side.link = Link.COMMENT if self.chain else Link.NONE

    def aside(self, token: Aside) -> None:
        if not self.asides:
            return
        reader = _Reader(token.inside, self.known, Link.NONE, self.asides - 1)
        chains = reader.read()
        self.heard += reader.heard
        beside = self.side if self.side.tokens else self.chain[-1] if self.chain and self.trailing is not None else None
        if beside and len(chains) == 1 and (len(chains[0]) == 1 or chains[0][0].link is not Link.NONE):
            beside.echo = chains[0][0]
        else:
            self.chains += [chain for chain in chains if chain[0].link is Link.NONE]

    def mark(self, token: Token) -> None:
        side, kind, following = self.side, token.kind, self.tokens[self.at]
        self.heard.append(kind)
        if kind == "%" and self.has_operand() and not (token.gap and following.kind == NUMBER):
            side.tokens.append(token.turned(UNIT, "%"))
        elif kind == "%" and self.has_operand():
            side.tokens.append(token)
        elif kind == "…" and not token.gap and side.tokens and side.tokens[-1].kind == NUMBER:
            return  # 0.333…
        elif (
            kind == "…"
            and not self.depth
            and OPERATORS.isdisjoint((following.kind, *(part.kind for part in side.tokens[-1:])))
        ):
            self.close(side.link if not side.tokens else Link.NONE)  # a row of dots
        elif self.depth or kind in ("ᵀ", "‖") or (kind == "|" and self.is_bar(token)):
            side.tokens.append(token)
        elif kind == "\n" and (following.kind == "[" if self.has_operand() else side.tokens or side.link.value):
            return
        elif kind in _SPOILERS and (kind not in "!'" or following.kind in OPERATORS | RELATIONS):
            side.tokens.append(token.turned(UNKNOWN, token.text))
        elif kind == "," and self.has_operand() and self.lists_on():
            side.tokens.append(token)
        elif kind == "#":
            self.comment()
        elif kind == "→":
            self.close(Link.ARROW if side.tokens or not side.before else Link.NONE)
            self.trailing = None
        elif kind in _STOPS:
            self.stop()
        elif kind in (":", ",") and not side.tokens:
            self.trailing = None
            side.before.append(kind) if kind == ":" else None
        elif kind != '"':
            label = [*side.before, *(word_key(part.text) for part in side.tokens[:3]), ":"] if kind == ":" else []
            side.cut = side.cut or (kind == STRAY and following.kind in OPERATORS)
            self.close()
            self.side.before, self.trailing = label, None
            self.side.cut = kind == STRAY and following.kind in OPERATORS | RELATIONS

    def is_bar(self, token: Token) -> bool:
        opened = sum(part.kind == "|" for part in self.side.tokens[-40:]) % 2
        return self.bars and bool(opened or (not self.tokens[self.at].gap and not self.has_operand()))

    def lists_on(self) -> bool:
        """Whether a comma only leads to the next entry, as in `x = 3, 7, 8` or `lr, mu = 0.1, 0.9`."""
        maths, at = self.side.tokens, self.at + (self.tokens[self.at].kind == "-")
        entry, following = self.tokens[at : at + 2]
        if entry.kind == NAME:
            names = (
                self.side.link is Link.NONE
                and not self.side.before
                and all(part.kind in (NAME, ",") for part in maths[-9:])
            )
            return names and following.kind in (",", "=")
        return (
            entry.kind == NUMBER
            and following.kind in (",", END, "#", "%", "→", *_STOPS)
            and maths[-1].kind in (NUMBER, UNIT)
            and (len(maths) < 3 or "," in (maths[-2].kind, maths[-3].kind) or len(maths) == 2)
        )

    def word_after_operand(self, token: Token) -> None:
        maths, at = self.side.tokens, self.at
        key, following, last = word_key(token.text), self.tokens[at], maths[-1]
        stands_apart = token.gap > 1 and not (is_measure(key) and len(key) > 1 and token.gap < 3)
        if stands_apart and not self.depth and not (key == "x" and following.gap and self.starts_value(at)):
            self.close()
            return self.word_for_operand(token)
        if sign := self.sign(token):
            return maths.append(token.turned(sign))
        if key in words.POWERS:
            maths += [token.turned("^"), token.turned(NUMBER, words.POWERS[key])]
        elif key == "x" and not token.gap and following.kind not in OPERATORS and not self.is_known(token):
            maths.append(token.turned(UNIT, "times"))
        elif self.is_applied(at - 1) and (not token.gap or not is_measure(token.text) or function_named(token.text)):
            maths.append(token)
        elif self.names_next_claim(token):
            self.side.cut = self.side.cut or (self.is_known(token) and not self.is_plain_value())
            self.close()
            self.side.tokens.append(token)
        elif last.kind not in (NAME, UNIT) and is_measure(token.text) and not self.is_letter_factor(token):
            unit, self.at = unit_at(self.tokens, at - 1)
            maths.append(unit)
        elif (not token.gap and token.text.isascii()) or (
            is_symbol(token.text)
            and last.kind != UNIT
            and (following.kind != NAME or (key not in ("a", "i") and (self.is_known(token) or self.is_applied(at))))
        ):
            maths.append(token)
        else:
            self.nouns(token)

    def sign(self, token: Token) -> str | None:
        """The sign that a word stands for, if an operand follows it."""
        key, at = word_key(token.text), self.at
        following = self.tokens[at]
        if key == "x":
            named = (
                following.kind == NAME and following.gap and word_key(following.text) not in words.SAYS | words.OPENERS
            )
            spaced = following.kind == "-" and token.gap and not self.tokens[at + 1].gap
            starts = self.starts_value(at) and (following.kind != "-" or spaced or not self.is_known(token))
            return "×" if starts or (named and token.gap and following.text != "x") else None
        if key in words.SIGNS_WITH_BY and following.text == "by":
            self.at += 1
            return words.SIGNS_WITH_BY[key]
        if not (self.starts_value(at) or (following.kind == NAME and self.is_known(following))):
            return None
        if key == "of" and self.side.tokens and self.side.tokens[-1].text == "%":
            return "×" if self.side.link is Link.NONE else None
        return words.SIGNS.get(key)

    def is_plain_value(self) -> bool:
        maths = self.side.tokens
        return maths[-1].kind in CLOSERS or (len(maths) < 9 and OPERATORS.isdisjoint(part.kind for part in maths[1:]))

    def names_next_claim(self, token: Token) -> bool:
        """In `k = 3 s = 2`, s is neither a unit nor a factor."""
        if self.depth or not token.gap or self.side.link is Link.NONE or self.tokens[self.at].kind != "=":
            return False
        if self.side.tokens[-1].kind == NAME:
            return False
        if is_measure(token.text):
            value, unit = self.tokens[self.at + 1 : self.at + 3]
            unmeasured = value.kind == NUMBER and not is_measure(unit.text) and unit.kind not in OPERATORS
            assigns = self.tokens[self.at + 3].kind == "=" and len(token.text) == 1
            return (
                self.is_plain_value()
                and (unmeasured or assigns)
                and (len(token.text) == 1 or not self.tokens[self.at].gap)
            )
        return self.is_plain_value() or is_symbol(token.text)

    def is_letter_factor(self, token: Token) -> bool:
        """In 12d² and 4h, the letter is algebra and not days or hours."""
        if len(token.text) > 1:
            return False
        following = self.tokens[self.at]
        return following.kind in ("^", "ᵀ") or (token.text in "dhb" and (not token.gap or self.is_known(token)))

    def nouns(self, token: Token) -> None:
        """Words after a number say what it counts, if the expression goes on after them."""
        maths, tokens, end = self.side.tokens, self.tokens, self.at - 1
        while end - self.at < MOST_NOUNS:
            here, key = tokens[end], word_key(tokens[end].text)
            if (
                here.kind == "/"
                and tokens[end + 1].kind == NAME
                and not here.gap
                and not self.is_known(tokens[end + 1])
            ):
                end += 1
            elif here.kind != NAME and here.kind != ASIDE:
                break
            elif end >= self.at and (key == "x" or key in words.SIGNS or key in words.SIGNS_WITH_BY):
                if key in words.SIGNS_WITH_BY or self.starts_value(end + 1):
                    break
            elif (
                key in words.SAYS
                or here.gap > 1
                or (key in words.OPENERS and key not in ("for", "and"))
                or self.is_applied(end)
            ):
                end = 0
                break
            end += 1
        after = tokens[end]
        run = [word_key(part.text) for part in tokens[self.at - 1 : end] if part.kind == NAME]
        goes_on = (
            after.kind in OPERATORS - {"^"}
            or after.kind == NAME
            and end - self.at < MOST_NOUNS
            or (self.depth and after.kind in (",", *CLOSERS))
        )
        if after.kind == "-" and (not tokens[end + 1].gap and after.gap or self.opens_remark(end + 1)):
            goes_on = False
        if after.kind in RELATIONS:
            goes_on = (
                not self.is_plain_value() or self.side.link is Link.NONE or maths[-1].kind == UNIT or run[:1] == ["per"]
            )
        if not (end and goes_on) or run[0] == "and" or (run[0] == "for" and after.kind not in ("×", "*", NAME)):
            return self.word(token) if not self.depth else maths.append(token.turned(UNKNOWN, token.text))
        self.heard += run
        self.side.cut = self.side.cut or (after.kind in RELATIONS and not words.QUALIFIERS.isdisjoint(run[:1]))
        if maths[-1].kind == NAME:
            maths[-1] = maths[-1].turned(NAME, "_".join([maths[-1].text, *run]))
        elif maths[-1].kind != UNIT:
            units = [part.text for part in tokens[self.at - 1 : end] if len(part.text) > 1 and is_measure(part.text)]
            maths.append(
                Token(
                    UNIT,
                    run[0] if not units or "per" in run or len(run) > 2 or tokens[self.at].kind == "/" else units[0],
                    token.start,
                    tokens[end - 1].end,
                    1,
                )
            )
        self.at = end

    def word_for_operand(self, token: Token) -> None:
        side, at = self.side, self.at
        maths, following, key = side.tokens, self.tokens[at], word_key(token.text)
        linked = side.link in (Link.EQUALS, Link.ROUGHLY) and not side.before
        if not maths and key == "x" and following.gap and following.kind == NUMBER and not side.before:
            return maths.append(token.turned("×"))
        if key in words.ROUGHLY or (
            not maths
            and (key in words.SAYS or key in words.OPENERS)
            and following.kind != "="
            and not is_symbol(token.text)
        ):
            return self.word(token) if not maths else None
        if (
            key in ("minus", "negative")
            and following.kind == NUMBER
            and (maths or side.link is not Link.NONE or side.before[-1:] and side.before[-1] in words.SAYS)
        ):
            return maths.append(token.turned("-"))
        goes_on = following.kind in _FOLLOW_NAME and (following.kind != "-" or self.subtracts(token))
        goes_on = (
            goes_on
            or (following.kind == "[" and not following.gap)
            or (following.kind == "(" and following.gap == 1 and self.is_known(token) and bool(maths or linked))
        )
        times = (
            following.text in ("x", "times")
            and following.gap
            and (self.starts_value(at + 1) or self.tokens[at + 1].kind == NAME)
            and (is_symbol(token.text) or self.is_known(token) or linked)
        )
        if self.is_applied(at - 1) or goes_on or times:
            maths.append(token)
        elif maths and self.labels_number(at):
            self.label_at = len(maths)
        elif maths or self.depth or (linked and (is_symbol(token.text) or following.kind not in (NAME, NUMBER))):
            maths.append(token)
        elif (
            following.kind in ("#", ",")
            and not side.before
            and (self.is_known(token) or self.tokens[at + 2].kind in (",", "="))
            and (following.kind == "#" or self.tokens[at + 1].kind == NAME and is_symbol(token.text))
        ):
            maths.append(token)
        else:
            self.word(token)

    def subtracts(self, token: Token) -> bool:
        """Whether the minus after a word takes something from it, and is not a dash or the sign of what follows."""
        minus, after = self.tokens[self.at : self.at + 2]
        if self.side.tokens or not minus.gap:
            return True
        return (
            bool(after.gap)
            and minus.gap == 1
            and (self.is_known(token) or self.side.link is not Link.NONE or after.kind == NAME or len(token.text) < 3)
        )

    def labels_number(self, at: int) -> bool:
        """`72 + pointwise 8 × 16`: a word or two between a sign and its number."""
        if self.side.tokens[-1].kind not in OPERATORS | {"(", ","}:
            return False
        return self.tokens[at].kind == NUMBER or (
            self.tokens[at].kind == NAME
            and self.tokens[at + 1].kind == NUMBER
            and self.tokens[at].text != "x"
            and word_key(self.tokens[at].text) not in words.SIGNS
            and not is_symbol(self.tokens[at - 1].text)
        )


def _finish(side: Side, label_at: int) -> None:
    """Parse a side in each way that it might be meant, the likeliest first."""
    maths = side.tokens
    if side.lead:
        side.lead = ""
        maths.append(maths[-1].turned(")"))
    while maths and maths[-1].kind in OPERATORS:
        maths.pop()
        side.cut = True
    if not maths:
        return
    if any(token.kind == NAME and is_symbol(token.text) and not function_named(token.text) for token in maths):
        maths[:] = [
            token.turned(NAME, token.text) if token.kind == UNIT and token.text in "ms" and not token.gap else token
            for token in maths
        ]
    first, ways = maths[0], [maths]
    if (
        first.kind in OPERATORS
        and (first.kind != "/" or maths[1].kind != NAME)
        and (first.kind not in "+-" or side.link in (Link.NONE, Link.ARROW))
    ):
        carried = [first.turned(NAME, EARLIER), *maths]
        if first.kind == "-":
            ways = [maths[1:], maths, carried] if maths[1].gap else [maths, carried]
        else:
            ways, side.lead = [carried, maths[1:]] if first.kind in "+*·" else [carried], first.kind
    elif side.before and side.before[-1] != ":" and len(maths) > 2 and first.kind == NUMBER and maths[1].gap:
        ways += (
            [maths[2:]] if maths[1].kind == "-" else [maths[1:]] if maths[1].kind == "(" else []
        )  # Layer 1 - 784 × 256
    if label_at:
        ways.append(maths[label_at:])
    if maths[-1].kind == ")" and (remark := _last_brackets(maths)):
        ways.insert(remark > 3 or side.link is Link.NONE, maths[:remark])
    side.tree, *others = map(_parsed, ways)
    side.others = [tree for tree in others if tree]


def _last_brackets(maths: list[Token]) -> int:
    """Where the closing brackets open, if they stand apart and so may explain the value: 512 (2 × 256)."""
    depth = 0
    for at in range(len(maths) - 1, 0, -1):
        depth += (maths[at].kind in CLOSERS) - (maths[at].kind in OPENERS)
        if not depth:
            return at if maths[at].gap and maths[at - 1].kind in (NUMBER, UNIT, ")", "]") else 0
    return 0


def _parsed(tokens: list[Token]) -> Tree | None:
    if len(tokens) == 1 and tokens[0].kind in (NUMBER, NAME):
        return Tree(tokens[0].kind, tokens[0].text, (), tokens[0].start, tokens[0].end)
    texts = {token.text for token in tokens}
    if "10" in texts and "^" in texts:
        tokens = with_powers_of_ten(tokens)
    if "[" in texts or "(" in texts:
        tokens = with_separators(tokens)
    try:
        return parse(tokens)
    except Unreadable:
        return None
