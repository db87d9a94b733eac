"""`khata progress` on a long history, and the cost of recording, exporting and merging."""

import os
import random
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from timing import cold_seconds, report, seconds

import khata
from khata.practice.progress import Attempt, Progress, from_json, to_json
from khata.practice.progress.log import Log
from khata.sheet import LEVELS

ATTEMPTS = 100_000


def history(length):
    """Three years of practice at every calculation, a quarter of it going wrong."""
    draw, now = random.Random(0), datetime.now(UTC)
    problems = [(made, level, made.sample(0, level)) for made in khata.calculations() for level in LEVELS]
    traps = {made: [*made.solve(**inputs).sheet.traps] or [None] for made, _, inputs in problems}
    for n in range(length):
        made, level, inputs = draw.choice(problems)
        mistake = draw.choice(traps[made]) if draw.random() < 0.25 else None
        marked = {"verdict": "mistake" if mistake else "right", "mistake": mistake, "answers": {"result": "0.3715"}}
        yield Attempt.new(made.name, inputs, level=level, when=now - timedelta(days=1095 * (1 - n / length)), **marked)


with tempfile.TemporaryDirectory() as folder:
    os.environ["KHATA_HOME"] = folder
    log, attempts = Log(), list(history(ATTEMPTS))
    log.merge(attempts)
    command = Path(sys.executable).with_name("khata")
    report("khata progress, cold, 100,000 attempts", cold_seconds(command, "progress", repeats=7), target="0.5 s")
    report("summary of 1,000 attempts", seconds(lambda: Progress(attempts[-1000:]).to_dict("en")))
    report("record one attempt", seconds(lambda: log.record(Attempt.new("kv-cache", {}, verdict="right"))))
    report("export 100,000 attempts", seconds(lambda: to_json(log.attempts()), 1))
    text = to_json(attempts)
    report("merge 100,000 attempts", seconds(lambda: log.merge(from_json(text)), 1))
