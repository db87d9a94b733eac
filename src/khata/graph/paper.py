"""Arithmetic that decides as paper does: 0.1 + 0.2 − 0.3 is 0, 0.7 + 0.1 reaches 0.8, and ⌊0.3/0.1⌋ is 3.

Floats are enough for that if a sum lost in its own noise is 0, and a value is settled to 12 digits before a decision.
"""

import math
import operator
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_EVEN, ROUND_HALF_UP
from fractions import Fraction
from typing import Any

import numpy as np

from khata.graph.node import Rule, Value
from khata.locale.numbers import decimal

NOISE = 1e-12
HAND_SIZE = 1024  # a larger array is nobody's paper sum, and stays as NumPy computes it
MOST_BITS = 1000  # of an exact power, so that it still fits a float


def _denoised(total: Value, magnitude: Callable[[], Value]) -> Value:
    if isinstance(total, np.ndarray):
        total = tidy(total)
        if total.dtype == float and total.size <= HAND_SIZE:
            total[abs(total) < NOISE * magnitude()] = 0
        return total
    return 0.0 if isinstance(total, float) and abs(total) < NOISE * magnitude() else tidy(total)


def tidy(value: Value) -> Value:
    """NumPy's scalars become Python's, and an array of Python numbers stays one only while all are exact ints."""
    if isinstance(value, np.ndarray):
        if not value.ndim:
            return value.item()
        return value.astype(float) if value.dtype == object and set(map(type, value.flat)) != {int} else value
    return value.item() if isinstance(value, np.generic) else value


def add(a: Value, b: Value) -> Value:
    total = a + b
    if type(total) is float:
        return 0.0 if abs(total) < 2 * NOISE * abs(a) else total
    return _denoised(total, lambda: 2 * abs(a))


def subtract(a: Value, b: Value) -> Value:
    return add(a, -1 * b)


def multiply(a: Value, b: Value) -> Value:
    product = a * b
    return product if type(product) is float else tidy(product)


def divide(a: Value, b: Value) -> Value:
    """Counts that divide exactly stay counts."""
    if isinstance(a, int | Fraction) and isinstance(b, int | Fraction) and not a % b:
        return a // b
    return _each(divide, a, b) if _is_exact(a) and _is_exact(b) and np.ndim(a) + np.ndim(b) else tidy(a / b)


def power(base: Value, exponent: Value) -> Value:
    if isinstance(base, np.ndarray) or isinstance(exponent, np.ndarray):
        return _each(power, base, exponent) if _is_exact(base) and _is_exact(exponent) else real(base) ** real(exponent)
    if type(base) is int and type(exponent) is int and exponent >= 0:
        if abs(base) > 1 and exponent * math.log2(abs(base)) > MOST_BITS:
            raise OverflowError("too large")
        return base**exponent
    return math.pow(base, exponent)


def matmul(a: Value, b: Value) -> Value:
    return _denoised(np.matmul(a, b), lambda: abs(a) @ abs(b))


def total(x: Value, axis: int | None = None) -> Value:
    return _denoised(np.sum(x, axis), lambda: np.sum(abs(x), axis))


def mean(x: Value, axis: int | None = None) -> Value:
    return total(real(x), axis) / members(x, axis)


def members(x: Value, axis: int | None = None) -> int:
    return int(np.size(x, axis))


def real(x: Value) -> Value:
    return np.asarray(x, dtype=float) if isinstance(x, np.ndarray) else float(x)


def function(of_scalar: Rule, of_array: Rule) -> Rule:
    """`math` is quicker on a scalar, and raises where NumPy would only warn."""
    return lambda x: of_array(real(x)) if isinstance(x, np.ndarray) else of_scalar(x)


def settled(x: Value) -> Value:
    """The value to 12 significant digits: what a decision should see."""
    if isinstance(x, np.ndarray):
        return np.reshape([settled(entry) for entry in x.ravel().tolist()], x.shape) if x.dtype == float else x
    return float(f"{x:.12g}") if isinstance(x, float) else x


def _rounding(mode: str) -> Rule:
    def whole(x: Value) -> Value:
        if isinstance(x, np.ndarray):
            return _each(whole, x)
        if isinstance(x, Fraction):  # exact at any size: keep the whole part out of the float
            pairs = math.trunc(x / 2) * 2
            return pairs + whole(float(x - pairs))
        return int(decimal(x).to_integral_value(mode)) if abs(x) < 1e11 or isinstance(x, int) else whole(Fraction(x))

    return whole


floor, ceil, truncate = _rounding(ROUND_FLOOR), _rounding(ROUND_CEILING), _rounding(ROUND_DOWN)
round_even, round_away = _rounding(ROUND_HALF_EVEN), _rounding(ROUND_HALF_UP)


def _comparison(holds: Rule) -> Rule:
    return lambda a, b: holds(subtract(a, b), 0)


less, at_most = _comparison(operator.lt), _comparison(operator.le)
greater, at_least = _comparison(operator.gt), _comparison(operator.ge)


def equal(a: Value, b: Value) -> bool:
    """Whether two routes reached the same value, allowing for what floats lose on a long one."""
    if _is_exact(a) and _is_exact(b):
        return bool(np.all(a == b))
    return bool(np.allclose(real(a), real(b), rtol=1e-7, atol=1e-9))


def ranked(x: Value) -> Value:
    """Indices from the largest entry to the smallest; ties go to the lower index."""
    return np.argsort(-settled(real(x)), kind="stable").astype(object)


def _is_exact(x: Value) -> bool:
    return x.dtype == object if isinstance(x, np.ndarray) else isinstance(x, int)


def _each(rule: Rule, *arrays: Value) -> Any:
    return tidy(np.frompyfunc(rule, len(arrays), 1)(*arrays))
