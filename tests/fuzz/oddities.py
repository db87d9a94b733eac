"""Make odd inputs: scribbles, real texts with a few changes, and Python values of every awkward type."""

# ruff: noqa: SIM905 (a list literal would take a line for each word)

import json
import math
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np

NUMBERS = """0 1 2 3 7 10 -1 -0 0.0 0.5 .5 5. 0.659 0.999999999999 1,024 1,5 12,44,39,808 1_000 007 1e3 1e-8 1e-30
    1e-170 1e-300 1e-320 1e15 1e29 1e30 -1e30 1e154 1e300 1e308 1e999 0e999 0e300 9007199254740993 2147483648 710 -745
    ০ ১ ২৫ ০.৫ ٣ ５ ½ 1⅓ 0·5 1'024 1.024.000 ² ⁻¹ ⁻⁹⁹⁹ ₁ ① 9^9^9 2^1000 10^-400 1/0 0/0 1/3 inf -inf nan ∞ 1j 0x1F
    """.split()
SIGNS = [*"+-*/^=≈×·÷%@!|‖,;:.'\"()[]{}⌊⌋⌈⌉⟨⟩<>≤≥→←√ΣΠ∂∇ᵀ⊙⊗−—…~#$&\\_`?✓।\n", "**", "//", "==", "->", "...", ".T"]
FUNCTIONS = """ln log log2 exp sqrt relu sigmoid tanh softmax sum mean max min abs floor ceil round clip norm dot outer
    diag transpose cumprod order rowsum colmax""".split()
WORDS = """x y w b e pi T L dL/dw x_1 p₀ σ² tensor array np.float64 dtype= grad_fn= k M B GB GiB bytes bits nats ms s
    min hours days tokens/s TFLOP/s per percent lakh crore লাখ কোটি জিবি সেকেন্ড টি ও এবং হলো গুণ না হ্যাঁ শতকরা and or is
    so of by about minus half squared times point yes no true None answer total step (a) (খ) fp16 int4 six""".split()
MARKUP = r"""\frac{ \frac12 }{ \sqrt{ \times \text{ \boxed{ \begin{pmatrix} \end{pmatrix} \\ \left( \right) \hat{ _{ ^{
    \, \approx \sum_{i=1}^{3} \alpha $$ ``` <sup> </sup> <script> &amp; ~~ |---| {0} {name} %s""".split()
UNSEEN = [
    *"\0\x07\x1b\t\r\x0b\x0c\x1c\x85\xa0\u0301\u09cd\u200b\u200d\u2009\u2028\u202e\ufeff\ud800\udcff\uffffİß😀",
    "\r\n",
]
_PIECES = [NUMBERS, NUMBERS[:12], SIGNS, SIGNS[:8], WORDS, WORDS, FUNCTIONS, MARKUP, UNSEEN]
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def cases(pattern):
    files = sorted((Path(__file__).parents[1] / "cases").glob(f"{pattern}.jsonl"))
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def piece(rng):
    return rng.choice(rng.choice(_PIECES))


def scribble(rng):
    return "".join(piece(rng) + rng.choice(("", " ")) for _ in range(rng.randint(1, 8)))


def formula(rng, names=(), depth=3):
    """Something that parses, so that it reaches the arithmetic."""
    if not depth or rng.random() < 0.2:
        return rng.choice(names or NUMBERS[:12]) if rng.random() < 0.75 else rng.choice(NUMBERS)
    if depth == 3 and rng.random() < 0.01:  # long enough to exhaust any recursion
        return formula(rng, names, 1) + f" {rng.choice('+-*/%')} {formula(rng, names, 0)}" * 1200
    a, b = formula(rng, names, depth - 1), formula(rng, names, depth - 1)
    function, sign = rng.choice(FUNCTIONS), rng.choice("+-*/^@·%⊗+-*")
    infix = f"{a} {sign} {b}"
    rare = (f"{function}({a}, {b})", f"[{a}, {b}]", f"[{a}, {b}; {b}, {a}]", f"({a})ᵀ", f"{a}[{b}]", f"-{a}", f"|{a}|")
    return rng.choice((infix, infix, f"({infix})", f"{function}({a})", rng.choice(rare)))


def changed(rng, text):
    """The text with a number swapped, or a stretch added, dropped or repeated."""
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        start = rng.randint(0, len(text))
        end, way = start + rng.randint(0, 6), rng.random()
        if way < 0.45 and (number := _NUMBER.search(text, start) or _NUMBER.search(text)):
            text = text[: number.start()] + rng.choice(NUMBERS) + text[number.end() :]
        elif way < 0.75:
            text = text[:start] + piece(rng) + text[start:]
        elif way < 0.92:
            text = text[:start] + text[end:]
        else:
            text = text[:start] + text[start:end] * rng.choice((2, 2, 3, 3, 10, 150)) + text[end:]
    return text


def odd_text(rng, like):
    way = rng.random()
    return changed(rng, like) if way < 0.6 else scribble(rng) if way < 0.8 else formula(rng)


def _nested(depth, wrap=lambda inner: [inner]):
    value = 1
    for _ in range(depth):
        value = wrap(value)
    return value


def _circular():
    value = [1]
    value.insert(0, value)
    return value


EXTREMES = [0, 1, -1, 2, 3, 0.5, -0.0, 1e-9, 1e-30, 1e-170, 1e-300, 5e-324, 1 - 1e-16, 100, 710.0, -745.0, 2**31, 10**6]
EXTREMES += [2**53 + 1, 2**64, 1e15, 1e29, 1e30, -1e30]
IN_JSON = [
    *(None, True, False, math.nan, math.inf, -math.inf, 1e308, 10**400, "", " ", "\ud800", "\0", [], [[]], {}, [None]),
    *([[1, 2], [3]], [1, [2]], [[1], 2], [[1], [[2], [3, 4]]], ["a"], [True], {"a": 1}, {"": []}, [{}], _nested(4)),
    *(_nested(70), _nested(400), _nested(400, lambda inner: {"a": inner}), [math.nan], [[math.inf]], [10**400]),
]
_DTYPES = ("?", "i1", "u8", "f2", "f4", "g", "c16", "U3", "S3", "O", "m8[s]", "M8[D]", "V4", "i4,f4")
_ONLY_IN_PYTHON = [
    *(1j, b"1", b"\xff", bytearray(b"2"), {1, 2}, frozenset(), (), ..., int, len, object(), {1: 2}, {(1, 2): 3}),
    *(10**5000, [-(10**5000)], {"a": 10**5000}, Fraction(1, 3), Fraction(1, 10**400), Fraction(10**5000, 3)),
    *map(Decimal, ("0.5", "NaN", "sNaN", "Infinity", "1e999999")),
    *(range(3), range(0), range(10**12), range(10**30), [range(10**30)], _nested(5000), _circular()),
    *(np.zeros(shape, dtype) for dtype in _DTYPES for shape in ((), (2,), (2, 2))),
    *(np.ones(1, dtype)[0] for dtype in _DTYPES),
    *(np.ones(shape) for shape in ((0,), (0, 3), (3, 0), (1, 1, 1), (2, 2, 2))),
    *(np.broadcast_to(1.0, (10**6, 10**6)), np.ma.masked_array([1, 2], [0, 1]), np.array([np.nan, 1]), np.float32),
    *([np.ones(2), np.ones(3)], [np.ones(()), 1], np.array([[1], None], object)),
]


def odd_value(rng, like, python=True):
    """A value to stand in place of `like`. Without `python`, one that JSON can carry."""
    way = rng.random()
    if way < 0.65:
        return _bent(rng, like, python)
    if python and way < 0.67:
        return (n for n in range(rng.choice((2, 10**12))))
    return rng.choice(_ONLY_IN_PYTHON if python and way < 0.85 else IN_JSON)


def _bent(rng, like, python):
    """Still much like the original, so that it gets past the first guard."""
    if isinstance(like, str):
        return odd_text(rng, like)
    if isinstance(like, dict) and like:
        key = rng.choice(list(like))
        return {**like, changed(rng, key) if rng.random() < 0.2 else key: odd_value(rng, like[key], python)}
    if not isinstance(like, list | tuple) or not like:
        return rng.choice(EXTREMES)
    at, way = rng.randrange(len(like)), rng.random()
    if way < 0.5:
        return [*like[:at], odd_value(rng, like[at], python), *like[at + 1 :]]
    if way < 0.8:
        return _filled(like, rng.choice(EXTREMES))
    return rng.choice((like[:at], like * 2, like[at], [like]))


def _filled(like, entry):
    return [_filled(item, entry) for item in like] if isinstance(like, list | tuple) else entry
