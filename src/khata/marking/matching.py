"""The verdict on an answer that is no number, such as a yes or a list of tokens: it is an outcome, or it is not."""

import json
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from khata import notation
from khata.locale import quoted
from khata.marking.alternatives import Alternatives, Outcome
from khata.marking.judge import Finding, say
from khata.notation.pieces import undecorated


def matched(text: str, ways: Alternatives) -> tuple[Finding, str]:
    """The finding, and how the text was read."""
    readings = list(_readings(text, ways.truth))
    for given in readings:
        for outcome in (ways.truth, *ways.followed, *ways.conventional, *ways.mistaken):
            if _is_same(given, outcome.value):
                return Finding(outcome.route.verdict, outcome, outcome.route.mistakes), _written(given)
    return Finding("wrong", why=say("wrong")), _written(readings[0])


def _readings(text: str, truth: Outcome) -> Iterator[Any]:
    if not truth.entries or not all(isinstance(entry, bool) for entry in truth.entries):
        yield notation.read_tokens(text)
        if (bare := undecorated(text)).strip():
            yield notation.read_tokens(bare)
    elif truth.shape:
        yield [notation.read_flag(part) for part in _leaves(notation.read_tokens(undecorated(text)))]
    else:
        yield notation.read_flag(text)


def _is_same(given: Any, value: Any) -> bool:
    if isinstance(value, dict) and isinstance(given, dict):
        return given.keys() == value.keys() and all(_is_same(given[key], value[key]) for key in value)
    # A merge may be named by the token that it makes: `ar` for (a, r).
    are_merges = isinstance(value, list) and all(isinstance(pair, list) and len(pair) == 2 for pair in value)
    made = ["".join(map(str, pair)) for pair in value] if are_merges else value
    return _leaves(given) in (_leaves(value), _leaves(made))


def _leaves(value: Any) -> list[str]:
    """Tokens in order, however they were bracketed. Bangla has two spellings of some letters, which are one."""
    if isinstance(value, list | dict):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in _leaves(item)]
    return normalize("NFC", str(value)).split()


def _written(given: Any) -> str:
    return quoted(json.dumps(given, ensure_ascii=False), 400)
