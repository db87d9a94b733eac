"""Find the value in what an answer says: the last side of `y = 1/3 = 0.333`, the 124M of `about 124M parameters`."""

from typing import NamedTuple
from unicodedata import category

from khata.locale import Unit
from khata.notation import vocabulary as words
from khata.notation.errors import Unreadable
from khata.notation.functions import function_named
from khata.notation.measures import BYTES, DIMENSIONS, is_measure, measure
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, UNIT, Token
from khata.notation.values import phrased
from khata.notation.vocabulary import word_key

_BINDING = words.PREFIXES | words.DENIALS | {"e", "pi", "π", "than", "under", "doubled", *words.POWERS}
_HARMLESS = words.FILLERS | words.SAYS | words.ROUGHLY | words.OPENERS | words.CONCLUSIONS
_IDLE_SIGNS = frozenset('\n…!?.∴"“”')


class Statement(NamedTuple):
    tokens: list[Token]
    passed_over: str  # an unknown word that stood beside them


def statements(tokens: list[Token], unit: Unit | None, many: bool) -> list[Statement]:
    """The value, once for each time that it is stated: `6 GiB or 6.44 GB`."""
    parts: list[list[Token]] = [[]]
    tokens = phrased(_with_words_as_signs(tokens, many))
    for at, token in enumerate(tokens):
        # Bytes over bytes would be no size, so the slash of `6 GiB / 6.44 GB` is an "or".
        beside = tokens[at - 1 : at + 3 : 3] if token.kind == "/" and unit is Unit.BYTES else []
        if word_key(token.text) in words.ORS or [measure(near.text, unit).dimension for near in beside] == [BYTES] * 2:
            parts.append([])
        else:
            parts[-1].append(token)
    return [_without_words(_last_sides(part, many), unit) for part in parts]


def _with_words_as_signs(tokens: list[Token], many: bool) -> list[Token]:
    said: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        word, last = word_key(token.text) if token.kind == NAME else "", said[-1].kind if said else ""
        if word in words.NUMBERS and not said and (not after or is_measure(after.text)):
            token = token.turned(NUMBER, words.NUMBERS[word])
        elif word in words.NEGATIVES and after and (after.kind in (NUMBER, "(", "√") or function_named(after.text)):
            token = token.turned("-")
        elif word in ("times", "by") and last == NUMBER and after and after.kind == NUMBER:
            token = token.turned("/" if word == "by" and not many else "×")
        elif many and word in words.ANDS:
            token = token.turned(",")
            del said[len(said) - (last == ",") :]
        elif word and last in (NAME, ".", "-") and (whole := _finished(said[-3:], token)):
            del said[-1 - (last != NAME) :]
            token = whole
        elif many and word and last == NUMBER and after and after.kind == "=":  # a = 1 b = 2
            said.append(token.turned(","))
        said.append(token)
    return said


def _finished(before: list[Token], word: Token) -> Token | None:
    """The unit or the longer word that this word finishes: `per cent`, `G.B.`, `exa-FLOPs`, `end-to-end`."""
    is_hyphenated = before[-1].kind == "-" and not before[-1].gap and not word.gap
    *earlier, first = before if before[-1].kind == NAME or len(before) == 1 else before[:-1]
    if first.kind != NAME or len(whole := first.text + word.text) > 40:
        return None
    is_unit = bool(earlier) and earlier[-1].kind == NUMBER and is_measure(whole)
    is_word = is_hyphenated and all(_is_idle(part) and len(part.text) > 1 for part in (first, word))
    return first.turned(NAME, whole) if is_unit or is_word else None


def _last_sides(tokens: list[Token], many: bool) -> list[Token]:
    """Of a chain, or of each entry's chain in `p1 = 0.6, p2 = 0.4`, only the last side is the answer."""
    kept: list[Token] = []
    starts = [0]
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        is_ratio = token.kind == ":" and kept and kept[-1].kind == NUMBER and after and not after.gap
        if (token.kind in ("=", "≈", ":", "→") and not is_ratio) or token.text == "is":
            del kept[starts[-1] :]
            continue
        kept.append(token)
        if token.kind in OPENERS:
            if len(starts) == 1 and len(kept) > 1 and (inside := _aside(tokens, kept[-2], token, many)):
                is_unit = len(inside) == 1 and kept[-2].kind == NUMBER and is_measure(inside[0].text)
                return kept[:-1] + [inside[0].turned(UNIT, inside[0].text)] * is_unit
            starts.append(len(kept))
        elif token.kind in CLOSERS and len(starts) > 1:
            starts.pop()
        elif many and token.kind in (",", ";", "\n"):
            starts[-1] = len(kept)
    return kept


def _aside(tokens: list[Token], before: Token, opener: Token, many: bool) -> list[Token]:
    """What the closing brackets hold, if it is a remark or a unit, as in `6 GiB (6.44 GB)`, and not a factor."""
    tail = tokens[-12:]
    if not (opener.gap and opener in tail and tail[-1].kind in CLOSERS and before.kind in (NUMBER, UNIT, *CLOSERS)):
        return []
    inside = tail[tail.index(opener) + 1 : -1]
    kinds = {token.kind for token in inside}
    if "(" in kinds or any(word_key(token.text) in words.NEGATIVES for token in inside):
        return []
    if many or before.kind == ")":
        return inside if all(map(_is_idle, inside)) else []
    return inside if kinds & {NAME, UNIT, "≈"} or before.kind == UNIT else []


def _without_words(tokens: list[Token], unit: Unit | None) -> Statement:
    """Leave out the words around the number. Where a unit is expected, one that might be it is refused."""
    start, end = 0, len(tokens)
    while start < end - 1 and _is_idle(tokens[start]):
        if tokens[start].kind == NAME and not tokens[start + 1].gap and tokens[start + 1].kind not in (".", ",", NAME):
            break
        start += 1 + (tokens[start + 1].kind == ",")
    is_dashed = 0 < start < end - 1 and _is_dash(*tokens[start - 1 : start + 2])
    start += is_dashed
    while end - 1 > start and (_is_idle(tokens[end - 1]) or tokens[end - 1].kind == ","):
        if tokens[end - 1].kind == NAME and tokens[end - 2].kind == "^":
            break
        end -= 1
    after = tokens[end] if end < len(tokens) else None
    is_unknown = after and after.kind == NAME and tokens[end - 1].kind != UNIT and not is_measure(after.text)
    if after and is_unknown and (unit in DIMENSIONS or (not after.gap and after.text.isascii())):
        raise Unreadable("unknown-word", after.start, found=after.text[:40])
    beside = [token.text for token in (*tokens[end : end + 2], *tokens[:start][-1:]) if token.kind == NAME]
    unknown = (word for word in beside if word_key(word) not in _HARMLESS and not is_measure(word))
    return Statement(tokens[start:end], next(unknown, "-" * is_dashed))


def _is_dash(word: Token, sign: Token, after: Token) -> bool:
    """Whether a hyphen may only be setting a label apart, as in `Answer - 1.5`."""
    is_typed = sign.kind == "-" and sign.end == sign.start + 1
    return is_typed and after.gap > 0 and word_key(word.text) not in words.SAYS | words.ROUGHLY


def _is_idle(token: Token) -> bool:
    if token.kind == NAME:
        return word_key(token.text) not in _BINDING and not function_named(token.text)
    return token.kind in _IDLE_SIGNS or (len(token.kind) == 1 and category(token.kind) in ("So", "Mn"))  # ✓ and emoji
