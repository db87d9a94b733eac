"""The catalogue: a folder for each topic, and a file for each family of calculations. Arithmetic only, no prose."""

from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

from khata.locale import InputError, Message, Words, did_you_mean, quoted
from khata.sheet import REGISTRY, Calculation, Solution

TOPICS = (
    "backprop",
    "training",
    "vision",
    "transformers",
    "language",
    "adaptation",
    "retrieval",
    "generative",
    "serving",
)
ENTRY_POINTS = "khata.calculations"

_say = Words("inputs")


def solve(name: str, /, **inputs: Any) -> Solution:
    """Work a calculation. Inputs are Python values, NumPy arrays, or text as a person types it."""
    return find(name).solve(**inputs)


def find(name: str) -> Calculation:
    folded = "-".join(quoted(name, 100).lower().replace("_", " ").split())
    # A cold start imports only the file that declares the name, and looks for other packages' calculations last.
    if folded not in REGISTRY:
        _load(declaring=f'calculation("{folded}"')
    if folded not in REGISTRY:
        _load()
    if folded not in REGISTRY:
        _load_outside()
    if folded not in REGISTRY:
        hint = did_you_mean(folded, REGISTRY) or _say("see-list")
        raise InputError(_say("unknown-calculation", name=quoted(name)), hint)
    return REGISTRY[folded]


def calculations(topic: str | None = None) -> list[Calculation]:
    """The calculations of one topic, or all of them, topic by topic."""
    known = topics()
    if topic is not None and topic.lower() not in known:
        raise InputError(_say("unknown-topic", name=quoted(topic), topics=known), did_you_mean(topic, known))
    found = [made for made in REGISTRY.values() if topic is None or made.topic == topic.lower()]
    return sorted(found, key=lambda made: (known.index(made.topic), made.function.__module__))


def topics() -> list[str]:
    """khata's own topics in the book's order, then any that outside calculations add."""
    _load()
    _load_outside()
    return list(dict.fromkeys([*TOPICS, *(made.topic for made in REGISTRY.values())]))


def topic_title(topic: str) -> Message:
    return Words("topics")(topic)


@lru_cache(maxsize=1)
def _load(declaring: str = "") -> None:
    for topic in TOPICS:
        for path in sorted((Path(__file__).parent / topic).glob("[!_]*.py")):
            if not declaring or declaring in path.read_text(encoding="utf-8"):
                import_module(f"{__name__}.{topic}.{path.stem}")


@cache
def _load_outside() -> None:
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS):
        try:
            point.load()
        except Exception as cause:  # anyone's code, failing in any way
            raise InputError(_say("broken-plugin", name=point.value, cause=quoted(cause, 200))) from cause
