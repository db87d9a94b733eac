"""khata's own printed working is never called wrong, and one spoiled result in it is found on its line."""

import random
import re

import pytest

import khata
from khata.marking.alternatives import Alternatives
from khata.sheet import LEVELS

FORMATS = ("text", "markdown", "latex")


def test_own_working_is_never_wrong(calculation):
    for n, level in enumerate(LEVELS):
        solution = calculation.solve(**calculation.sample("own working", level))
        for m, form in enumerate(FORMATS):
            working = solution.render(form, ("en", "bn")[(n + m) % 2])
            report = khata.check(working, solution)
            assert report.verdict != "wrong", (level, form, report.first_wrong)


def results_in(line):
    """The numbers of a line's last side, if arithmetic on numbers comes before it."""
    *sides, last = line.split("    shape")[0].split(" = ")
    if not any(
        re.search(r"[\d)\]]\s*[-−+×/·⊙^²]|[a-zσ√][( ]?[\d−]", side) and re.search(r"(?<![\w₀-₉])\d", side)
        for side in sides[1:]
    ):
        return []
    start = len(" = ".join(sides)) + 3
    return [
        (start + found.start(), found[0])
        for found in re.finditer(r"(?<![\w.^])\d+(?:,\d{3})*(?:\.\d+)?(?![⁰-⁹¹²³⁻])", last)
    ]


def spoiled(digits, draw):
    """The number with one of its first two significant digits changed by at least 2."""
    places = [at for at, digit in enumerate(digits) if digit.isdigit()]
    leading = next((n for n, at in enumerate(places) if digits[at] != "0"), 0)
    at = draw.choice(places[leading : leading + 2])
    other = draw.choice([digit for digit in range(1, 10) if abs(digit - int(digits[at])) > 1])
    return f"{digits[:at]}{other}{digits[at + 1 :]}"


def spoilings(seeds):
    for calculation in khata.calculations():
        for seed in seeds:
            draw = random.Random(f"{calculation.name}/{seed}")
            solution = calculation.solve(**calculation.sample(seed, draw.choice(LEVELS)))
            lines = solution.text(draw.choice(("en", "bn"))).split("\n")
            places = [(n, *found) for n, line in enumerate(lines) for found in results_in(line)]
            if places:
                n, start, digits = draw.choice(places)
                lines[n] = lines[n][:start] + spoiled(digits, draw) + lines[n][start + len(digits) :]
                yield "\n".join(lines), n + 1


def test_one_spoiled_result_is_found_on_its_line():
    found = [khata.check(working).first_wrong_line == line for working, line in spoilings(range(5))]
    assert len(found) > 250
    assert sum(found) >= 0.98 * len(found)


def test_a_mistaken_working_is_caught_and_its_mistake_named():
    named = []
    for calculation in khata.calculations():
        solution = calculation.solve(**calculation.sample(3))
        ways = Alternatives(solution, solution.asked[-1])
        for outcome in ways.own_mistakes if ways.truth.is_numeric else ():
            if len(outcome.entries) == 1 and outcome.entries != pytest.approx(ways.truth.entries, rel=0.01):
                working = "\n".join(
                    line for step in outcome.solution.to_dict()["steps"] for line in step.get("lines", ())
                )
                alike = [other.route.mistakes[0] for other in ways.mistaken if other.is_like(outcome)]
                named.append(khata.check(working, solution, asked=solution.asked[-1]).mistake in alike)
    assert len(named) > 100
    assert sum(named) >= 0.95 * len(named)
