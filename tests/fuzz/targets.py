"""One odd call to each interface. A target takes a seeded generator, and returns a function and what to call it with.

Whatever a function lets escape, other than an `InputError`, is a fault.
"""

import contextlib
import io
import json
import re
import tomllib
from functools import cache
from pathlib import Path

from oddities import NUMBERS, cases, changed, formula, odd_text, odd_value, scribble

import khata
from khata import cli, notation
from khata.locale import LANGUAGES, Unit, quoted
from khata.models import QUESTION, model_from_content
from khata.render import FORMATS, SOLUTION_FORMATS
from khata.render.pictures import drawings, graph_frames
from khata.sheet import LEVELS
from khata.sheet.solution import plain_data
from khata.web.app import respond
from khata.web.messages import Request

_TYPED = tomllib.loads((Path(__file__).parents[1] / "notation" / "as_typed.toml").read_text(encoding="utf-8"))

CALCULATIONS = khata.calculations()
ANSWERS = [str(case["answer"]) for case in cases("answers")]
ANSWERS += [text for problem in _TYPED["problem"] for text in problem["answers"]["right"]]
WORKINGS = [case for case in cases("*workings*") if "text" in case]
CONFIGS = [case["config"] for case in cases("models")]
UNITS = (None, None, *Unit)
_NOT_A_NUMBER = re.compile(r"(?<![\w\\.-])(nan|inf)\b", re.IGNORECASE)


@cache
def _solved(calculation, seed, level):
    inputs = calculation.sample(seed, level)
    return plain_data(inputs), calculation.typed(inputs), calculation.solve(**inputs)


def _problem(rng):
    """A calculation's name, its inputs as values and as text, and their solution."""
    calculation = rng.choice(CALCULATIONS)
    return calculation.name, *_solved(calculation, rng.randrange(5), rng.choice(LEVELS))


def _odd_problem(rng, python=True):
    name, values, typed, solution = _problem(rng)
    inputs = dict(rng.choice((values, values, typed)))
    if name == "graph" and rng.random() < 0.5:
        return name, {**values, "program": formula(rng, list(values.get("values", ())))}
    for _ in range(rng.choice((1, 1, 1, 2, 3))):
        key = rng.choice(list(rng.choice((values, values, solution.calculation.kinds))))
        options = solution.calculation.kinds[key].options
        is_option = options and rng.random() < 0.6
        inputs[key] = (
            rng.choice(options) if is_option else odd_value(rng, (rng.choice((values, values, typed))).get(key), python)
        )
    return name, inputs


def _odd_answers(rng, solution, python=True):
    results = rng.sample(list(solution), min(rng.choice((1, 1, 2, 3)), len(solution.results)))
    likes = {name: rng.choice((solution[name], str(solution[name]), rng.choice(ANSWERS))) for name in results}
    return {name: odd_value(rng, like, python) for name, like in likes.items()}


@cache
def _lines(solution):
    return solution.text("en").splitlines()


def _odd_working(rng, solution=None):
    if rng.random() < 0.15:
        return "\n".join(
            f"{rng.choice(('', 'x = ', 'y = '))}{formula(rng, 'xy12')} = {odd_text(rng, '1.5')}" for _ in "12"
        )
    lines = _lines(solution) if solution and rng.random() < 0.7 else rng.choice(WORKINGS)["text"].splitlines()
    start = rng.randrange(len(lines))
    return changed(rng, "\n".join(lines[start : start + rng.randint(1, 4)]))


def _odd_model(rng, python=True):
    config, inputs = dict(rng.choice(CONFIGS)), {}
    if rng.random() < 0.7:
        key = rng.choice(list(rng.choice((config, config, rng.choice(CONFIGS)))))
        config[key] = odd_value(rng, config.get(key), python)
    for key in rng.sample(list(QUESTION.kinds), rng.randint(0, 2)):
        inputs[key] = odd_value(rng, {"targets": "q,v", "dtype": "bf16", "kv_dtype": "fp8"}.get(key, 16), python)
    return config, inputs


def _style(rng, formats=FORMATS):
    return rng.choice(formats), rng.choice(LANGUAGES)


def _has_no_nan(printed, given):
    if found := _NOT_A_NUMBER.search(printed):
        assert _holds_nan(given), printed[max(found.start() - 60, 0) : found.end() + 20]


def _holds_nan(given, depth=8):
    """A message may quote one that it was given."""
    if isinstance(given, dict | list | tuple):
        items = given.items() if isinstance(given, dict) else given
        return depth and any(_holds_nan(item, depth - 1) for item in items)
    return re.search("nan|inf", re.sub(r"\W", "", quoted(given, 10**6)), re.IGNORECASE)


def _shown(thing, style, given):
    format, lang = style
    if format == "svg":
        printed = "".join(drawings(thing, lang)) + json.dumps(graph_frames(thing, lang), allow_nan=False)
    else:
        printed = thing.render(format, lang)
    _has_no_nan(printed, given)


def readers(rng):
    text, unit = odd_text(rng, rng.choice(ANSWERS)), rng.choice(UNITS)
    like = notation.Expected(rng.choice(((), (), (3,), (2, 2))), unit, rng.random() < 0.3)
    return rng.choice(
        (
            (notation.read_number, text, unit),
            (notation.read_array, text, unit),
            (_read_answers, text, like),
            (_read_answers, text, like),
            (notation.read_program, text, {}, lambda _, node: node),
            (rng.choice((notation.read_flag, notation.read_tokens, notation.read_assignments)), text),
        )
    )


def _read_answers(text, like):
    return [answer.read_as for answer in notation.read_answers(text, like)]


def solve(rng):
    def call(name, inputs, style, then_marked):
        solution = khata.solve(name, **inputs)
        _shown(solution, style, inputs)
        if then_marked:
            _shown(khata.mark(solution, {solution.asked[-1]: "0.123"}), ("json", style[1]), inputs)

    return call, *_odd_problem(rng), _style(rng, (*SOLUTION_FORMATS, "svg")), rng.random() < 0.15


def mark(rng):
    def call(solution, answers, style):
        _shown(khata.mark(solution, answers), style, answers)

    solution = _problem(rng)[-1]
    return call, solution, _odd_answers(rng, solution) if rng.random() < 0.97 else odd_value(rng, None), _style(rng)


def check(rng, solution=None):
    def call(text, solution, options, style):
        _shown(khata.check(text, solution, **options), style, text)

    text = _odd_working(rng, solution) if rng.random() < 0.98 else odd_value(rng, None)
    asked = rng.choice((None, None, *solution, odd_value(rng, "loss"))) if solution else None
    return call, text, solution, {"asked": asked, "reveal": rng.random() < 0.5}, _style(rng)


def check_against(rng):
    return check(rng, _problem(rng)[-1])


def model(rng):
    def call(config, inputs, style):
        # To `model`, text may name a file or a repository. Here it is only ever content.
        _shown(
            (model_from_content if isinstance(config, str) else khata.model)(config, **inputs), style, (config, inputs)
        )

    config, inputs = _odd_model(rng)
    if rng.random() < 0.15:
        config = odd_value(rng, json.dumps(rng.choice(CONFIGS)))
    return call, config, inputs, _style(rng, SOLUTION_FORMATS)


def _odd_question(rng, python=True):
    name, *_, solution = _problem(rng)
    trap = rng.choice((None, None, None, *list(solution.sheet.traps)[:2]))
    arguments = [name, rng.randrange(10**9), rng.choice(LEVELS), trap]
    at = rng.choice((0, 1, 1, 1, 2, 3))
    arguments[at] = odd_value(rng, arguments[at], python)
    return arguments


def question(rng):
    def call(arguments, style):
        _shown(khata.question(*arguments), style, arguments)

    return call, _odd_question(rng), _style(rng)


def command(rng):
    """The commands that only read and print. The one file that they read is written here."""
    name, _, typed, solution = _problem(rng)
    key = rng.choice(list(solution.calculation.kinds))
    good, odd = (
        [f"{k}={v}" for k, v in it.items()] for it in (typed, {**typed, key: odd_text(rng, typed.get(key, "1"))})
    )
    values = [f"{name}={rng.choice(NUMBERS)}" for name in "xw"]
    words, content = rng.choice(
        (
            lambda: (["solve", name, *odd, "--digits", rng.choice(("0", "2", "4", "12", rng.choice(NUMBERS)))], ""),
            lambda: (["solve", name, *odd], ""),
            lambda: (["graph", formula(rng, "xw"), *values], ""),
            lambda: (["mark", name, *good, "--answer", odd_text(rng, str(solution[solution.asked[-1]]))], ""),
            lambda: (["check", "given", *rng.choice(([], [name, *good]))], _odd_working(rng, solution)),
            lambda: (
                ["model", "given", f"tokens={rng.choice(NUMBERS)}"],
                changed(rng, json.dumps(rng.choice(CONFIGS))),
            ),
            lambda: ([rng.choice(("explain", "list", "solve")), rng.choice((scribble(rng), changed(rng, name)))], ""),
        )
    )()
    format, lang = _style(rng, (*FORMATS, "text", "text", "python", "svg"))
    return _run, [*words, "--format", format, "--lang", lang], content


def _run(words, content):
    if content:
        Path("given").write_bytes(content.encode(errors="surrogatepass"))
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        status = cli.run(words)
    assert status in (0, 1, 2, 3)
    assert printed.getvalue()
    if status != 2:
        _has_no_nan(printed.getvalue(), (words, content))


def api(rng):
    name, values, _, solution = _problem(rng)
    problem, path = (
        {"calculation": name, "inputs": values},
        rng.choice(("solve", "solve", "mark", "check", "model") * 3 + ("question",)),
    )
    body = {
        "solve": lambda: dict(zip(problem, _odd_problem(rng, python=False), strict=True)),
        "mark": lambda: {**problem, "answers": _odd_answers(rng, solution, python=False)},
        "check": lambda: {**rng.choice((problem, {})), "text": _odd_working(rng, solution)},
        "model": lambda: dict(zip(("config", "inputs"), _odd_model(rng, python=False), strict=True)),
        "question": lambda: dict(zip(("calculation", "seed", "level", "trap"), _odd_question(rng, False), strict=True)),
    }[path]() | {"lang": rng.choice(LANGUAGES)}
    way = rng.random()
    written = json.dumps(odd_value(rng, body, python=False) if way < 0.1 else body)
    return _post, f"api/{path}", (changed(rng, written) if way > 0.9 else written).encode(errors="surrogatepass")


def _post(path, body):
    """`respond` answers a fault of its own with a 422, which here counts as the 500 that it stands for."""
    response = respond(Request("POST", path, body=body))
    assert response.status in (200, 400, 413), response.status
    json.loads(response.body, parse_constant=lambda name: _has_no_nan(name, ""))


# Each target's share of a run.
SHARES = {
    readers: 560,
    solve: 140,
    mark: 90,
    check: 70,
    check_against: 30,
    model: 25,
    question: 10,
    command: 25,
    api: 50,
}
