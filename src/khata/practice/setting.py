"""Setting a fresh question: draw inputs until they make a fair one."""

from collections.abc import Iterator
from itertools import combinations, islice

from khata.locale import LANGUAGES, InputError, Unit, Words, did_you_mean, quoted
from khata.marking.judge import UNITS_MIXED
from khata.practice.choices import can_be_written
from khata.practice.questions import Question
from khata.sheet import LEVELS, Calculation, Solution
from khata.sheet.admission import admitted
from khata.topics import find

DRAWS = 12  # for a flawless variant; after that the best so far will do
DRAWS_FOR_A_TRAP = 40  # at each level
CLEAR = 10  # units of the last digit asked for, between a mistake and the answer

_say = Words("questions")
_EVERYONES = Words("mistakes")


def question(name: str, seed: object = None, level: str = "medium", trap: str | None = None) -> Question:
    """A fresh question. The same name, seed and level give the same one anywhere; with no seed it is a new one.

    With `trap`, it is a variant in which that mistake gives a wrong answer, at another level if this one has none.
    """
    calculation, level, seed = find(name), level_named(level), _seed_given(seed)
    if trap is None:
        variants = _variants(calculation, seed, [level], DRAWS * 4, None)
    else:
        trap = _trap_named(calculation, trap)
        variants = _variants(
            calculation, seed, [level, *(other for other in LEVELS if other != level)], DRAWS_FOR_A_TRAP, trap
        )
    flawed = []
    for variant in islice(variants, DRAWS):
        if not (flaws := _flaws(variant)):
            return variant
        flawed.append((flaws, variant))
    if not flawed:
        raise InputError(_say("trap-cannot-spring" if trap else "no-variant", name=calculation.name, trap=trap))
    return min(flawed, key=lambda pair: pair[0])[1]


def _seed_given(seed: object) -> int | str:
    if seed is None:
        from secrets import randbelow

        return randbelow(10**9)
    seed = admitted("seed", seed)
    return seed if isinstance(seed, int | str) else str(seed)


def level_named(level: object) -> str:
    """A level by its name in either language, or by its number from 1."""
    typed = quoted(level).strip().lower()
    for number, known in enumerate(LEVELS, 1):
        if typed in (known, str(number)) or any(typed == _say(known).text(lang) for lang in LANGUAGES):
            return known
    raise InputError(_say("unknown-level", level=quoted(level)))


def _trap_named(calculation: Calculation, trap: str) -> str:
    own = list(calculation.words.under("mistakes").table("en"))
    folded = quoted(trap, 200).strip().lower().replace("_", "-")
    if own and folded not in own and not _EVERYONES.has(folded):
        unknown = _say("unknown-trap", trap=quoted(trap), name=calculation.name, traps=own)
        raise InputError(unknown, did_you_mean(folded, own))
    return folded


def _variants(
    calculation: Calculation, seed: object, levels: list[str], draws: int, trap: str | None
) -> Iterator[Question]:
    for level in levels:
        for attempt in range(draws):
            try:
                solution = calculation.run(calculation.read(calculation.sample(f"{seed}.{attempt}", level)))
            except InputError:  # a sampler may now and then draw something impossible
                continue
            if variant := _asking(solution, level, seed, trap):
                yield variant


def _asking(solution: Solution, level: str, seed: object, trap: str | None) -> Question | None:
    """The question on a solution. It ends on a number, for the four choices, and one that the trap changes."""
    usual = Question(solution, solution.asked, level=level, seed=seed, trap=trap)
    asked = [name for name in usual.asked if can_be_written(usual.ways[name].truth)]
    if asked == usual.asked and _can_end_on(usual, asked[-1]):
        return usual
    everything = Question(solution, list(solution), trap=trap)
    main = next((name for name in (*asked[::-1], *everything.asked[::-1]) if _can_end_on(everything, name)), None)
    if main is None:
        return None
    earlier = [name for name in asked if name != main]
    if trap:  # what comes after it would give it away or bury it
        earlier = [name for name in earlier if everything.asked.index(name) < everything.asked.index(main)]
    return Question(solution, [*earlier, main], level=level, seed=seed, trap=trap)


def _can_end_on(variant: Question, result: str) -> bool:
    ways, form = variant.ways[result], variant.forms[result]
    if not ways.truth.is_numeric or not can_be_written(ways.truth):
        return False
    if variant.trap in (None, UNITS_MIXED):
        return variant.trap is None or (ways.unit is Unit.BYTES and form.unit is not None)
    sprung = [outcome for outcome in ways.mistaken if outcome.route.mistakes == (variant.trap,)]
    return any(form.tells_apart(outcome.entries, ways.truth.entries, CLEAR) for outcome in sprung)


def _flaws(variant: Question) -> int:
    """How far a variant is from fair: an answer of 0, no trap to fall into, or mistakes that look alike."""
    main = variant.asked[-1]
    ways, form = variant.ways[main], variant.forms[main]
    truth = ways.truth.entries
    own = [outcome for outcome in ways.own_mistakes if outcome.is_numeric]
    if variant.trap and _EVERYONES.has(variant.trap):
        own += [outcome for outcome in ways.mistaken if outcome.route.mistakes == (variant.trap,)][:1]
    is_trivial = not form.tells_apart(truth, [0] * len(truth), CLEAR)
    is_safe = not own and not any(other.own_mistakes for other in variant.ways.values())
    hidden = sum(not form.tells_apart(outcome.entries, truth, CLEAR) for outcome in own)
    confusable = sum(
        first.route.mistakes != second.route.mistakes and not form.tells_apart(first.entries, second.entries)
        for first, second in combinations([*own, *ways.conventional], 2)
    )
    return 100 * is_trivial + 10 * (is_safe and bool(variant.solution.sheet.traps)) + 3 * hidden + confusable
