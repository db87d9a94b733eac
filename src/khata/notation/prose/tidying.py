"""Ready a line's tokens for reading: join those that make one name, and set aside the brackets that hold remarks."""

from collections.abc import Container

from khata.notation.functions import function_named
from khata.notation.measures import is_measure
from khata.notation.prose.vocabulary import is_symbol, name_key
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, Token

ASIDE, UNKNOWN, STRAY = "aside", "unknown", "stray"
RELATIONS = frozenset("=≈<>≤≥≠")
OPERATORS = frozenset("+-×*·/⫽@⊙⊗^")

_JOINING = frozenset("-/:@.")
_LEADS_OPERAND = OPERATORS | RELATIONS | {"√", "Σ", ",", ";", *OPENERS}


class Aside(Token):
    """A remark in brackets, as one token."""

    __slots__ = ("inside",)

    def __init__(self, opener: Token, inside: list[Token], closer: Token) -> None:
        super().__init__(ASIDE, "", opener.start, closer.end, opener.gap)
        self.inside = inside


def tidied(tokens: list[Token], known: Container[str]) -> list[Token]:
    kept: list[Token] = []
    opens: list[int] = []
    arrows = sum(token.kind == "←" for token in tokens)
    for token in tokens:
        kind = token.kind
        if kind in (NAME, NUMBER):
            if len(kept) > 1 and kept[-1].kind in _JOINING and _join(kept, token, known):
                continue
            if (
                kept
                and kind == NAME
                and kept[-1].text in ("∂", "∇", "Δ", *"μ" * (token.text == "s"))
                and token.gap <= 1
            ):
                mark = kept.pop()
                _add_name(kept, Token(NAME, mark.text + token.text, mark.start, token.end, mark.gap), known)
                continue
            if kept and kind == NAME and kept[-1].text[-1:] == "'" and not token.gap:  # that's
                kept[-1].text, kept[-1].end = kept[-1].text + token.text, token.end
                continue
        elif kind == "←":  # w ← w − ηg assigns; L ← z ← w is a path
            token = token.turned("=" if arrows == 1 else "→")
        elif kind in OPENERS:
            if len(kept) > 1 and kept[-1].kind == "." and kept[-2].kind in CLOSERS and kept[-1].gap == token.gap:
                kept[-1] = kept[-1].turned("·")
            opens.append(len(kept))
        elif kind in CLOSERS:
            if opens and OPENERS[kept[opens[-1]].kind] == kind:
                _close(kept, opens.pop(), token, known)
                continue
            token = token.turned(STRAY)
        kept.append(token)
    for at in opens:
        kept[at] = kept[at].turned(STRAY)
    return kept


def _add_name(kept: list[Token], name: Token, known: Container[str]) -> None:
    if len(kept) < 2 or kept[-1].kind != "/" or not _join(kept, name, known):
        kept.append(name)


def _join(kept: list[Token], last: Token, known: Container[str]) -> bool:
    """Join `last` to the two tokens before it if they are one thing: top-k, BLEU-2, 4-bit, dL/dw, recall@5, 3:1."""
    first, sign = kept[-2], kept[-1].kind
    if sign == "/":
        joins = (
            _is_differential(first, known) and _is_differential(last, known) and (len(kept) < 3 or kept[-3].kind != "/")
        )
    elif kept[-1].gap or last.gap:
        return False
    elif sign == ".":  # w.x is a dot product, and config.layers a name
        if name_key(first.text) in known and name_key(last.text) in known:
            kept[-1] = kept[-1].turned("·")
            return False
        joins = first.kind == last.kind == NAME and last.text.islower()
    elif first.kind == NUMBER:
        if sign == ":" and last.kind == NUMBER:
            kept[-2:] = [first.turned(UNKNOWN, f"{first.text}:{last.text}")] if last.text != "1" else [first]
            return True
        if sign != "-" or last.kind != NAME or not _is_word(last, known) or function_named(last.text):
            return False
        last.gap, kept[-1] = 1, last
        return True
    else:
        is_ending = last.kind == NAME and not last.text.isascii() and not is_symbol(last.text)
        joins = sign != ":" and first.kind == NAME and (is_ending or _is_word(first, known) or first.text == "n")
        joins = joins and "." not in last.text and (first.text != "n" or last.text.startswith("gram"))
    if joins:
        kept.pop()
        first.text, first.end = first.text + sign + last.text, last.end
    return joins


def _is_differential(token: Token, known: Container[str]) -> bool:
    if token.kind != NAME or len(token.text) < 2:
        return False
    return token.text[0] == "∂" or (token.text[0] == "d" and token.text[1] != "_" and name_key(token.text) not in known)


def _is_word(token: Token, known: Container[str]) -> bool:
    return len(token.text) > 2 and name_key(token.text) not in known and "/" not in token.text


def _close(kept: list[Token], at: int, closer: Token, known: Container[str]) -> None:
    opener, before = kept[at], kept[at - 1] if at else None
    size = len(kept) - at - 1
    if size == 1 and kept[-1].kind == NAME and (kept[-1].text[0] == "∂" or "/" in kept[-1].text):
        name = Token(NAME, kept[-1].text, opener.start, closer.end, opener.gap)
        del kept[at:]
        _add_name(kept, name, known)
    elif before and before.text == "print":
        del kept[at - 1 : at + 1]
    else:
        is_operand = before is not None and (
            before.kind in _LEADS_OPERAND or (not opener.gap and before.kind in (NAME, NUMBER, *CLOSERS))
        )
        inside = kept[at + 1 : at + 1 + 200]
        if any(token.kind in RELATIONS or token.kind in ("→", ":") for token in inside):
            remark = not is_operand or (before is not None and before.kind in (",", ";"))
            whole = Aside(opener, kept[at + 1 :], closer)
            kept[at:] = [whole] if remark else [whole, opener.turned(UNKNOWN, "(…)")]
        elif (not is_operand or (before and before.kind == NUMBER and _is_prose(inside))) and _is_remark(
            inside, before, known
        ):
            kept[at:] = [Aside(opener, kept[at + 1 :], closer)]
        else:
            if before and before.kind == NAME and name_key(before.text) in known and size > 2:
                opener.gap = opener.gap or int(
                    any(token.kind in ("+", "-") for token in inside[1:])
                )  # lr(1 − β) is a product
            kept.append(closer)


def _is_prose(inside: list[Token]) -> bool:
    return (
        bool(inside) and inside[0].kind == NAME and not is_symbol(inside[0].text) and not function_named(inside[0].text)
    )


def _is_remark(inside: list[Token], before: Token | None, known: Container[str]) -> bool:
    """Whether brackets that no sign leads to hold words or a restated value, and not a factor."""
    if not inside:
        return True
    if before and before.kind == NAME and function_named(before.text) and not _is_prose(inside):
        return False
    kinds = [token.kind for token in inside]
    if kinds[0] == NAME and not function_named(inside[0].text):
        if len(kinds) == 1 or kinds[1] in (NAME, NUMBER, ",", ".", "&"):
            return len(kinds) > 1 or name_key(inside[0].text) not in known or before is None or before.kind == NAME
        if all(kind != NUMBER for kind in kinds):
            return not any(name_key(token.text) in known for token in inside)
    if (
        before
        and before.kind in (NAME, "%")
        and (before.kind == "%" or is_measure(before.text))
        and not is_symbol(before.text)
    ):
        return kinds[0] == NUMBER and OPERATORS.isdisjoint(kinds) and "," not in kinds
    return (
        kinds[0] == NUMBER
        and kinds[1:2] in ([NAME], ["%"])
        and OPERATORS.isdisjoint(kinds)
        and kinds.count(NUMBER) == 1
    )
