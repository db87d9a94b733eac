"""Part a line's words from its mathematics, giving chains of sides.

    line  = chain {break chain}
    chain = side {link side}                 link = "=" | "≈" | "<" … | "→" | "#" | words that say "is"
    side  = words expression words

A side ends at a link, at punctuation, at a wide gap, or at a word that plays no part in its expression.
"""

from collections.abc import Container

from khata.notation import vocabulary as words
from khata.notation.functions import function_named
from khata.notation.measures import PURE, SECONDS, is_measure, measure
from khata.notation.phrasing import OPERAND_ENDS, unit_at
from khata.notation.prose.roles import VALUE_STARTS, Cursor, Role
from khata.notation.prose.sides import Chain, Link, Side
from khata.notation.prose.tidying import OPERATORS, RELATIONS, STRAY, UNKNOWN, Aside, tidied
from khata.notation.tokens import CLOSERS, END, NAME, NUMBER, OPENERS, UNIT, Token
from khata.notation.vocabulary import word_key

MOST_ASIDES = 3  # within one another

_LINKS = {str(link): link for link in Link}
_SPOILERS = frozenset({UNKNOWN, "…", "±", "∞", "&", "_", "'", "°", "%", "!", "∩", "∪", "∫"})
_STOPS = frozenset({".", "?", "!", ";", "\n"})
_ENTRY_ENDS = _STOPS | {",", END, "#", "%", "→"}
_ASSERTS = words.SAYS | words.ROUGHLY


def read_chains(tokens: list[Token], known: Container[str], link: Link = Link.NONE) -> tuple[list[Chain], list[str]]:
    """A line's chains, and all its words. A chain whose first side has a link carries on from an earlier line."""
    reader = _Reader(tidied(tokens, known), known, link, MOST_ASIDES)
    return reader.read(), reader.heard


class _Reader(Cursor):
    def __init__(self, tokens: list[Token], known: Container[str], link: Link, asides: int) -> None:
        super().__init__(tokens, known, link)
        self.asides = asides
        self.chains: list[Chain] = []
        self.chain: Chain = []
        self.heard: list[str] = []
        self.trailing: list[str] | None = None  # where words go while they still follow the last side
        self.assigning = False

    def read(self) -> list[Chain]:
        while True:
            self.at += 1
            token = self.tokens[self.at]
            kind = token.kind
            if kind in VALUE_STARTS:
                self.value(token)
            elif kind in OPERATORS:
                self.operator(token)
            elif kind == NAME:
                self.word(token, self.role_after_operand() if self.has_operand() else self.role_for_operand())
            elif kind in RELATIONS:
                self.relation(token)
            elif kind in CLOSERS:
                self.depth -= 1
                self.side.tokens.append(token)
            elif isinstance(token, Aside):
                self.aside(token)
            elif kind != END:
                self.mark(token)
            else:
                self.close()
                return [*self.chains, self.chain] if self.chain else self.chains

    # Sides and chains

    def close(self, link: Link = Link.NONE) -> None:
        """End the side in hand, if there is one, and start the next."""
        side, maths = self.side, self.side.tokens
        self.side = Side(link, side.sentence)
        if self.assigning:
            maths.append(maths[-1].turned(")"))
            self.assigning = False
        while maths and maths[-1].kind in OPERATORS:  # it broke off, so what follows may be the rest of it
            maths.pop()
            side.cut, self.side.cut = True, not link
        if not maths:
            return
        side.parse()
        if side.echo and side.echo.start < side.end:  # 3×4 (= 12) + 5 restates only a part
            side.echo = None
        side.link = side.link or self.spoken_link(side)
        if not side.link and self.chain:
            self.chains.append(self.chain)
            self.chain = []
        self.chain.append(side)
        self.trailing = side.after

    def spoken_link(self, side: Side) -> Link:
        """`3 × 4 bytes, which comes to about 12`: a noun or two, then only words that assert."""
        if not (self.chain and side.before and self.chain[-1].sentence == side.sentence):
            return Link.NONE
        verb = next((at for at, word in enumerate(side.before) if word in _ASSERTS), None)
        if verb is None:
            return Link.SAYS if side.before[-1] in ("or", "বা", "করলে") and len(side.before) < 3 else Link.NONE
        rest = side.before[min(verb, 2) :]
        return Link.SAYS if all(word in _ASSERTS or word in words.FILLERS for word in rest) else Link.NONE

    def stop(self) -> None:
        self.close()
        self.side.sentence += 1
        self.side.cut, self.trailing = False, None

    def comment(self) -> None:
        self.stop()
        self.side.link = Link.COMMENT if self.chain else Link.NONE

    # Numbers and signs

    def value(self, token: Token) -> None:
        maths = self.side.tokens
        if maths and not self.depth and (last := maths[-1]).kind in OPERAND_ENDS:
            if last.kind == UNIT and measure(last.text).dimension == measure(self.peek().text).dimension == SECONDS:
                maths.append(token.turned("+"))  # 1 h 30 min
            elif token.gap > 1 or (token.kind == NUMBER and last.kind != ")" and not function_named(last.text)):
                adjoins = token.gap < 2 and last.kind == NUMBER
                self.side.cut |= adjoins
                self.close()
                self.side.cut = adjoins
        self.depth += token.kind in OPENERS
        self.trailing = None
        self.side.tokens.append(token)

    def operator(self, token: Token) -> None:
        side, kind, following = self.side, token.kind, self.peek()
        if self.depth or (side.tokens and not self.has_operand()):
            side.tokens.append(token)
        elif kind == "⫽" and (token.gap > 1 or not side.tokens):
            self.comment()
        elif not side.tokens:
            if not (kind == "-" and side.before and token.gap and following.gap):  # a dash after a label
                side.tokens.append(token)
        elif following.kind == "=" and not following.gap and len(side.tokens) == 1:
            self.update(token)
        elif kind == "/" and not token.gap and side.tokens[-1].kind == NUMBER and self.is_per_unit():
            self.at += 1
            side.tokens.append(Token(UNIT, f"each/{following.text}", token.start, following.end, 1))
        elif kind == "×" and not token.gap and self.is_comparative():
            side.tokens.append(token.turned(UNIT, "times"))
        elif kind == "-" and token.gap and ((token.gap > 1 and not following.gap) or self.opens_remark()):
            self.close()
            self.side.tokens += [] if following.gap else [token]
        else:
            side.tokens.append(token)

    def update(self, sign: Token) -> None:
        """`w -= lr × g` is w = w − (lr × g). A comment beside it may give the new w, or only the change."""
        name = self.side.tokens[0]
        self.at += 1
        self.close(Link.EQUALS)
        self.side.tokens += [name, sign, sign.turned("(")]
        self.side.restart, self.assigning = 2, True

    def is_per_unit(self) -> bool:
        """2.40/hr."""
        unit = self.peek()
        return (
            len(unit.text) > 1
            and is_measure(unit.text)
            and not self.is_known(unit)
            and measure(unit.text).dimension != PURE
        )

    def is_comparative(self) -> bool:
        """32× smaller."""
        following = self.peek()
        if following.kind != NAME:
            return following.kind not in VALUE_STARTS and following.kind != "-"
        return following.gap > 0 and not (self.is_algebra(following) or self.is_applied(1))

    def relation(self, token: Token) -> None:
        side, link = self.side, _LINKS[token.kind]
        if link is Link.ROUGHLY and (self.depth or (side.tokens and not self.has_operand())):
            return
        if self.depth:
            side.tokens.append(token)
        elif side.tokens:
            self.close(link)
        elif link is Link.ROUGHLY and (side.link or side.before):
            side.before.append("about")
        elif side.before and side.link is not Link.COMMENT:  # words alone stand to its left
            side.tokens.append(token.turned(NAME, side.before.pop()))
            self.close(link)
        elif side.link in (Link.NONE, Link.ARROW):
            side.link = link
            side.cut |= bool(self.chain and self.chain[-1].after)
        self.trailing = None

    # Words

    def word(self, token: Token, role: Role) -> None:
        side, maths = self.side, self.side.tokens
        if role is Role.NAME:
            maths.append(token)
        elif role is Role.PROSE:
            self.prose(token)
        elif role is Role.SIGN:
            sign = self.sign() if self.has_operand() else "×" if token.text == "x" else None
            maths.append(token.turned(sign or "-", "of" if token.text == "of" else ""))
            self.at += self.peek().text == "by"
        elif role is Role.UNIT:
            unit, after = unit_at(self.tokens, self.at)
            maths.append(unit)
            self.at = after - 1
        elif role is Role.NOUN:
            self.noun(token)
        elif role is Role.NEXT_NAME:
            side.cut |= token.gap == 1 and self.is_known(token) and not self.has_plain_value()
            self.close()
            self.word(token, self.role_for_operand())
        elif role is Role.POWER:
            maths += [token.turned("^"), token.turned(NUMBER, words.POWERS[word_key(token.text)])]
        elif role is Role.NUMBER:
            maths.append(token.turned(NUMBER, words.NUMBERS[word_key(token.text)]))
        elif role is Role.TIMES:
            maths.append(token.turned(UNIT, "times"))
        elif role is Role.LABEL:
            side.restart = len(maths)

    def prose(self, token: Token) -> None:
        if self.side.tokens:
            self.close()
        key = word_key(token.text)
        self.heard.append(key)
        self.side.before.append(key)
        self.side.stands_apart = key in words.OPENERS
        if self.trailing is not None:
            self.trailing.append(key)
        self.at += key in words.ABBREVIATED and self.peek().kind == "."

    def noun(self, token: Token) -> None:
        maths, run = self.side.tokens, self.nouns()
        if not run:
            return maths.append(token.turned(UNKNOWN, token.text)) if self.depth else self.prose(token)
        said = [word_key(part.text) for part in run if part.kind == NAME]
        self.heard += said
        self.at += len(run) - 1
        self.side.has_noun = True
        self.side.cut |= self.peek().kind in RELATIONS and said[0] in words.QUALIFIERS
        if maths[-1].kind == NAME:  # a name of several words
            maths[-1] = maths[-1].turned(NAME, "_".join([maths[-1].text, *said]))
        elif maths[-1].kind != UNIT:
            ends_in_unit = len(run) == 2 and len(run[1].text) > 1 and is_measure(run[1].text) and said[0] != "per"
            maths.append(Token(UNIT, run[1].text if ends_in_unit else said[0], token.start, run[-1].end, 1))
        return None

    def aside(self, token: Aside) -> None:
        if not self.asides:
            return
        reader = _Reader(token.inside, self.known, Link.NONE, self.asides - 1)
        chains = reader.read()
        self.heard += reader.heard
        if not self.side.tokens and self.peek().kind in OPERATORS - {"-"}:  # an operand after all: (W, U)·x
            self.side.tokens.append(token.turned(UNKNOWN, "(…)"))
        follows = self.chain[-1] if self.chain and self.trailing is not None else None
        beside = self.side if self.side.tokens else follows
        if beside and len(chains) == 1 and (len(chains[0]) == 1 or chains[0][0].link):
            beside.echo = chains[0][0]
        else:
            self.chains += [chain for chain in chains if not chain[0].link]

    # Punctuation

    def mark(self, token: Token) -> None:
        side, kind, following = self.side, token.kind, self.peek()
        self.heard.append(kind)
        if kind == "%" and (token.gap > 1 or self.peek(-1).kind == ";"):
            self.comment()
        elif kind == "%" and self.has_operand():
            side.tokens.append(token if token.gap and following.kind == NUMBER else token.turned(UNIT, "%"))
        elif self.is_passed_over(token):
            return
        elif self.depth or kind in ("ᵀ", "‖") or (kind == "|" and self.is_bar()) or (kind == "," and self.lists_on()):
            side.tokens.append(token)
        elif kind == "…" and OPERATORS.isdisjoint((following.kind, *(part.kind for part in side.tokens[-1:]))):
            self.close(Link.NONE if side.tokens else side.link)  # a row of dots
        elif kind in _SPOILERS and (kind not in "!'" or following.kind in OPERATORS | RELATIONS):
            side.tokens.append(token.turned(UNKNOWN, token.text))
        elif kind == "#":
            self.comment()
        elif kind in _STOPS:
            self.stop()
        elif kind == "→":
            self.close(Link.ARROW if side.tokens or not side.before else Link.NONE)
            self.trailing = None
        else:
            self.pause(token)

    def is_passed_over(self, token: Token) -> bool:
        side, maths = self.side, self.side.tokens
        if token.kind == "…":  # 0.333…
            return not token.gap and bool(maths) and maths[-1].kind == NUMBER
        if token.kind == "\n" and not self.depth:
            return self.peek().kind == "[" if self.has_operand() else bool(maths or side.link)
        if token.kind == "_":  # the last value at a prompt, which a leading sign takes up anyway
            return not maths and self.peek().kind in OPERATORS - {"-"}
        return token.kind == '"' or (token.kind == "→" and side.link is Link.COMMENT and not maths)

    def pause(self, token: Token) -> None:
        """A comma or a colon parts two things within a sentence. So does any sign that means nothing here."""
        side, kind, following = self.side, token.kind, self.peek()
        if side.tokens or kind not in ",:":
            label = [*side.before, *(word_key(part.text) for part in side.tokens[:3])]
            is_within = kind not in ",:" and (following.kind in OPERATORS or not (token.gap or following.gap))
            side.cut |= is_within
            self.close()
            self.side.cut |= is_within or (kind not in ",:" and following.kind in RELATIONS)
            self.side.cut |= (
                kind == STRAY and token.text in CLOSERS and following.kind in VALUE_STARTS and not following.gap
            )
            self.side.before = label if kind == ":" else []
        self.side.before += [":"] * (kind == ":")
        self.side.stands_apart = True
        self.trailing = None

    def is_bar(self) -> bool:
        """Whether a | belongs to an absolute value."""
        if sum(part.kind == "|" for part in self.side.tokens[-40:]) % 2:
            return True
        is_closed = any(part.kind == "|" for part in self.tokens[self.at + 1 : self.at + 40])
        return is_closed and not self.peek().gap and not self.has_operand()

    def lists_on(self) -> bool:
        """Whether a comma only leads to the next entry, as in `x = 3, 7, 8` or `lr, mu = 0.1, 0.9`."""
        side, signed = self.side, self.peek().kind == "-"
        entry, following = self.peek(1 + signed), self.peek(2 + signed)
        kinds = [part.kind for part in side.tokens[-3:]]
        if entry.kind == NAME:
            are_names = bool(kinds) and {NAME, ","}.issuperset(kinds) and not side.link and not side.before
            return are_names and following.kind in (",", "=")
        is_list = kinds[-1:] in ([NUMBER], [UNIT]) and (len(kinds) < 3 or "," in kinds)
        return is_list and entry.kind == NUMBER and following.kind in _ENTRY_ENDS
