"""Ready a line's tokens for reading: join those that make one name, and set aside the brackets that hold remarks."""

from collections.abc import Container

from khata.notation.functions import function_named
from khata.notation.measures import is_measure
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, Token
from khata.notation.vocabulary import is_symbol, name_key

ASIDE, UNKNOWN, STRAY = "aside", "unknown", "stray"
RELATIONS = frozenset("=≈<>≤≥≠")
OPERATORS = frozenset("+-×*·/⫽@⊙⊗^")

LONGEST_ASIDE = 200  # tokens looked at to tell a remark from a factor

_JOINING = frozenset("-/:@.")
_LIBRARIES = frozenset({"Math", "jnp", "tf"})  # besides those that the tokens already drop
_LAST_AXIS = (",dim=-1", ",axis=-1")
_LEADS_OPERAND = OPERATORS | RELATIONS | {"√", "Σ", *OPENERS}
_CLAIMING = RELATIONS | {"→", ":"}


class Aside(Token):
    """A remark in brackets, as one token."""

    __slots__ = ("inside",)

    def __init__(self, opener: Token, inside: list[Token], closer: Token) -> None:
        super().__init__(ASIDE, "", opener.start, closer.end, opener.gap)
        self.inside = inside


def tidied(tokens: list[Token], known: Container[str]) -> list[Token]:
    """The tokens with every bracket paired, set aside or marked as STRAY."""
    tidier = _Tidier(known)
    kept, opens = tidier.kept, []
    for token in _respelt(tokens):
        kind = token.kind
        if kind == NAME or (kind == NUMBER and kept and kept[-1].kind in _JOINING):
            tidier.add(token)
        elif kind in OPENERS:
            tidier.dot_between_brackets(token)
            opens.append(len(kept))
            kept.append(token)
        elif kind not in CLOSERS:
            kept.append(token)
        elif opens and OPENERS[kept[opens[-1]].kind] == kind:
            tidier.close(opens.pop(), token)
        else:
            kept.append(token.turned(STRAY, kind))
    for at in opens:
        kept[at] = kept[at].turned(STRAY, kept[at].kind)
    return kept


def _respelt(tokens: list[Token]) -> list[Token]:
    """`w ← w − ηg` assigns, but `L ← z ← w` is a path. In <1, 2>, the signs are brackets."""
    kinds = [token.kind for token in tokens]
    if "←" in kinds:
        assigns = kinds.count("←") == 1
        for at, token in enumerate(tokens):
            if token.kind == "←":
                tokens[at] = token.turned("=" if assigns and token.gap < 2 else "→")
    for at, kind in enumerate(kinds) if "<" in kinds and ">" in kinds else ():
        ahead = kinds[at + 1 : at + 40] if kind == "<" else []
        inside = ahead[: ahead.index(">")] if ">" in ahead else []
        if "," in inside and {NUMBER, ",", "-"}.issuperset(inside):
            end = at + len(inside) + 1
            tokens[at], tokens[end] = tokens[at].turned("("), tokens[end].turned(")")
    return tokens


class _Tidier:
    def __init__(self, known: Container[str]) -> None:
        self.known = known
        self.kept: list[Token] = []

    def is_known(self, token: Token) -> bool:
        return token.kind == NAME and name_key(token.text) in self.known

    def is_word(self, token: Token) -> bool:
        return token.kind == NAME and len(token.text) > 2 and "/" not in token.text and not self.is_known(token)

    # Names of several tokens

    def add(self, token: Token) -> None:
        kept = self.kept
        last = kept[-1] if kept else token
        if last.kind == NAME and token.kind == NAME and kept and _is_prefix(last, token):
            kept.pop()
            self.add(Token(NAME, last.text + token.text, last.start, token.end, last.gap))
        elif last.kind not in _JOINING or len(kept) < 2:
            kept.append(token)
        elif last.kind == "." and self.is_member(kept[-2], last, token):
            kept[-2:] = self.member(kept[-2], last, token)
        elif self.is_one_name(kept[-2], last, token):
            first = kept[-2]
            kept[-2:] = [Token(NAME, first.text + last.text + token.text, first.start, token.end, first.gap)]
        elif last.gap or token.gap:
            kept.append(token)
        else:
            kept[-2:] = self.rejoined(kept[-2], last, token)

    def is_member(self, owner: Token, dot: Token, name: Token) -> bool:
        """Math.ceil, or the .round of f(x).round(3)."""
        is_attribute = name.kind == NAME and len(name.text) > 2 and name.text.islower() and not self.is_known(name)
        return is_attribute and not (dot.gap or name.gap) and (owner.text in _LIBRARIES or owner.kind in CLOSERS)

    def member(self, owner: Token, dot: Token, name: Token) -> list[Token]:
        if owner.text in _LIBRARIES:
            return [Token(NAME, name.text, owner.start, name.end, owner.gap)]
        return [owner, dot.turned(UNKNOWN, "."), name]

    def is_one_name(self, first: Token, sign: Token, last: Token) -> bool:
        """dL/dw, top-k, BLEU-2, recall@5, config.layers, token-এ."""
        if sign.kind == "/":
            is_divisor = len(self.kept) > 2 and self.kept[-3].kind == "/"
            return self.is_differential(first) and self.is_differential(last) and not is_divisor
        if sign.gap or last.gap or first.kind != NAME or len(first.text) > 60:
            return False
        if sign.kind == ".":
            return last.kind == NAME and last.text.islower() and not (self.is_known(first) and self.is_known(last))
        is_ending = last.kind == NAME and (
            last.text.startswith("gram") or not (last.text.isascii() or is_symbol(last.text))
        )
        return sign.kind != ":" and "." not in last.text and (is_ending or self.is_word(first))

    def is_differential(self, token: Token) -> bool:
        if token.kind != NAME or len(token.text) < 2:
            return False
        return token.text[0] == "∂" or (token.text[0] == "d" and token.text[1] != "_" and not self.is_known(token))

    def rejoined(self, first: Token, sign: Token, last: Token) -> list[Token]:
        """Three tokens with no space between them: w.x, 4-bit, ৫০০-এর, 3:1."""
        if sign.kind == "." and self.is_known(first) and self.is_known(last):
            return [first, sign.turned("·"), last]
        if sign.kind == ":" and first.kind == last.kind == NUMBER:
            return [first if last.text == "1" else first.turned(UNKNOWN, f"{first.text}:{last.text}")]
        is_word = self.is_word(last) or (last.kind == NAME and not (last.text.isascii() or is_symbol(last.text)))
        if sign.kind == "-" and first.kind == NUMBER and is_word and not function_named(last.text):
            last.gap = 1
            return [first, last]
        return [first, sign, last]

    # Brackets

    def dot_between_brackets(self, opener: Token) -> None:
        kept = self.kept
        if len(kept) > 1 and kept[-1].kind == "." and kept[-2].kind in CLOSERS and kept[-1].gap == opener.gap:
            kept[-1] = kept[-1].turned("·")

    def close(self, at: int, closer: Token) -> None:
        kept = self.kept
        opener, before, inside = kept[at], kept[at - 1] if at else None, kept[at + 1 : at + LONGEST_ASIDE]
        if before and before.text == "softmax" and "".join(token.text for token in inside[-5:]).endswith(_LAST_AXIS):
            del kept[-5:], inside[-5:]
        is_glued = before is not None and not opener.gap and (before.kind in (NAME, NUMBER) or before.kind in CLOSERS)
        is_operand = is_glued or (before is not None and before.kind in _LEADS_OPERAND)
        if len(inside) == 1 and inside[0].kind == NAME and (inside[0].text[0] == "∂" or "/" in inside[0].text):
            del kept[at:]
            self.add(Token(NAME, inside[0].text, opener.start, closer.end, opener.gap))
        elif before and is_glued and not inside and (call := self.as_function(before, opener, closer)):
            kept[at - 1 :] = call
        elif before and before.text == "print" and is_glued:
            kept[at - 1 : at + 1] = [opener.turned(",")] * (at > 1)
        elif not _CLAIMING.isdisjoint([token.kind for token in inside]):
            kept[at:] = [Aside(opener, kept[at + 1 :], closer), *[opener.turned(UNKNOWN, "(…)")] * is_operand]
        elif self.is_remark(inside, before, is_operand):
            kept[at:] = [Aside(opener, kept[at + 1 :], closer)]
        else:
            if before and self.is_known(before) and any(token.kind in ("+", "-") for token in inside[1:]):
                opener.gap = 1  # lr(1 − β) is a product, where L(0.5) is not
            kept.append(closer)

    def as_function(self, method: Token, opener: Token, closer: Token) -> list[Token]:
        """z.mean() is mean(z)."""
        owner, _, name = method.text.partition(".")
        if name_key(owner) not in self.known or not function_named(name):
            return []
        return [method.turned(NAME, name), opener, opener.turned(NAME, owner), closer]

    def is_remark(self, inside: list[Token], before: Token | None, is_operand: bool) -> bool:
        """Whether brackets hold words or a restated value, and not a factor."""
        first = inside[0] if inside else None
        is_named = first is not None and first.kind == NAME and not function_named(first.text)
        is_prose = first is not None and is_named and not is_symbol(first.text)
        if is_operand or (before and before.kind in (",", ";") and not is_prose):
            return is_prose and before is not None and before.kind == NUMBER
        if first is None or (before and before.kind == NAME and function_named(before.text)):
            return first is None or is_prose
        kinds = [token.kind for token in inside]
        if is_named and len(kinds) == 1:
            return not self.is_known(first) or before is None or before.kind == NAME
        if is_named:
            is_formula = before is None and is_symbol(first.text) and kinds[1] in OPERATORS
            has_values = is_formula or NUMBER in kinds or any(map(self.is_known, inside))
            return kinds[1] in (NAME, NUMBER, ",", ".", "&") or not has_values
        if first.kind != NUMBER or not OPERATORS.isdisjoint(kinds):
            return False
        if before and is_measure(before.text) and not (before.kind == NAME and is_symbol(before.text)):
            return "," not in kinds
        return kinds[1:2] in ([NAME], ["%"]) and kinds.count(NUMBER) == 1


def _is_prefix(first: Token, second: Token) -> bool:
    """∂ L, μ s and that's are each one word."""
    if first.text in ("∂", "∇", "Δ") or (first.text, second.text) == ("μ", "s"):
        return second.gap <= 1
    return first.text[-1] == "'" and not second.gap and len(first.text) < 20
