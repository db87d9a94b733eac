"""Grow each calculation's sample until it is refused, and time the largest that is taken.

    python tests/fuzz/largest.py [NAME...]

A sample grows along each of its axes in turn, and then in every way at once.
"""

import random
import resource
import sys
import time

import numpy as np

import khata
from khata.sheet.groups import Several
from khata.sheet.kinds import Text
from khata.sheet.solution import plain_data

SIZES = [size * 10**power for power in range(1, 6) for size in (1, 2, 3, 5)]
EVERY_AXIS = None


def grown(calculation, inputs, axis, size):
    """The inputs with each axis of length `axis` made `size` long. With every axis, loops and texts grow too."""
    return {name: _grown(calculation.kinds[name], value, axis, size) for name, value in inputs.items()}


def _grown(kind, value, axis, size):
    if isinstance(kind, Several):
        items = [_grown(kind.item, item, axis, size) for item in value]
        return (items * size)[: min(size, kind.most)] if axis is EVERY_AXIS else items
    if isinstance(value, np.ndarray) and value.size:
        shape = [size if axis in (length, EVERY_AXIS) else length for length in value.shape]
        if np.prod(shape, dtype=float) > 10**6:
            return np.broadcast_to(0, shape)
        tiled = value[np.ix_(*(np.arange(new) % old for new, old in zip(shape, value.shape, strict=True)))]
        are_shares = value.dtype == float and np.allclose(value.sum(axis=-1), 1)
        return tiled / tiled.sum(axis=-1, keepdims=True) if are_shares else tiled
    if axis is not EVERY_AXIS:
        return value
    if isinstance(kind, Text) and " " in value and "=" not in value:
        return " ".join(random.choices([*value.split(), *"abcdefgh"], k=size))[: kind.most]
    most = getattr(kind, "bounds", {}).get("most")
    return min(size, most) if isinstance(value, int) and most else value


def largest(calculation, inputs, axis):
    """The largest size that is taken, its inputs, and the seconds that the next took to be refused."""
    taken = None
    for size in SIZES:
        bigger, started = grown(calculation, inputs, axis, size), time.process_time()
        try:
            calculation.solve(**bigger)
        except khata.InputError:
            return taken and (*taken, time.process_time() - started)
        if taken and plain_data(bigger) == plain_data(taken[1]):  # every loop has reached its own cap
            break
        taken = size, bigger
    return (*taken, 0)


def seconds_to_use(calculation, inputs):
    """To solve it, to print it in three formats, and to search for the mistake behind a wrong answer."""
    marks = [time.process_time()]
    solution = calculation.solve(**inputs)
    marks.append(time.process_time())
    for format in ("text", "json", "html"):
        solution.render(format)
    marks.append(time.process_time())
    khata.mark(solution, {solution.asked[-1]: "0.123"})
    return np.diff([*marks, time.process_time()])


def main():
    random.seed(0)
    print("calculation axis size: seconds to solve, print, mark and refuse; peak memory so far")
    for calculation in khata.calculations():
        if sys.argv[1:] and calculation.name not in sys.argv:
            continue
        inputs = calculation.read(calculation.sample(0, "hard"))
        arrays = [item for value in inputs.values() for item in (value if isinstance(value, list) else [value])]
        for axis in (*sorted({length for array in arrays for length in getattr(array, "shape", ())}), EVERY_AXIS):
            size, bigger, refusing = largest(calculation, inputs, axis) or (0, inputs, 0)
            if plain_data(bigger) != plain_data(inputs):
                seconds = " ".join(f"{each:.2f}" for each in (*seconds_to_use(calculation, bigger), refusing))
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
                print(f"{calculation.name} {axis or 'all'} {size}: {seconds}; {peak} MiB", flush=True)


if __name__ == "__main__":
    main()
