import json
import random
import subprocess
import sys
from datetime import timedelta

import pytest
from fsrs import Card, Rating, Scheduler

import khata
from khata.practice.progress import Progress
from khata.render import FORMATS
from khata.topics import find

FORGOT_V = {"verdict": "mistake", "mistake": "k-and-v-counted-once"}


def stands(attempts, now):
    return Progress(attempts, now).standings["kv-cache"]


def test_a_beginner_starts_at_the_start_of_the_book():
    chosen = Progress([]).suggest()
    assert (chosen.calculation, chosen.level, chosen.reason) == (khata.calculations()[0], "easy", "new")


def test_the_schedule_is_that_of_fsrs(tried, day):
    steps = [timedelta(minutes=10)]
    scheduler, card = Scheduler(learning_steps=steps, relearning_steps=steps, enable_fuzzing=False), Card(card_id=1)
    reviews = [(0, "right", 0, Rating.Good), (2, "wrong", 0, Rating.Again), (2.01, "right", 0, Rating.Good)]
    reviews += [(5, "right", 1, Rating.Hard), (12, "right", 0, Rating.Good)]
    for days, _, _, rating in reviews:
        card, _ = scheduler.review_card(card, rating, day(days))
    assert stands([tried(days, verdict, hints=hints) for days, verdict, hints, _ in reviews], day(13)).due == card.due


def test_cramming_does_not_put_revision_off(tried, day):
    assert stands([tried(n / 1000) for n in range(100)], day(1)).due < day(4)


def test_mastery_takes_several_right_answers_and_fades(tried, day):
    three = [tried(n / 100) for n in range(3)]
    assert stands(three[:1], day(0.1)).mastery == pytest.approx(1 / 3)
    assert stands(three, day(0.1)).mastery == 1
    assert stands(three, day(60)).mastery < 0.7
    assert stands([attempt._replace(hints=1) for attempt in three], day(0.1)).mastery == 0.5
    assert stands([attempt._replace(level="easy") for attempt in three], day(0.1)).mastery == pytest.approx(0.7)


def test_an_unreadable_answer_counts_neither_way(tried, day):
    assert stands([tried(), tried(0.01, "unreadable")], day(1)) == stands([tried()], day(1))


@pytest.mark.parametrize(
    ("verdicts", "level", "then"),
    [
        ("right right", "easy", "medium"),
        ("right right", "hard", "hard"),
        ("wrong right", "medium", "medium"),
        ("wrong skipped", "medium", "easy"),
        ("wrong wrong", "easy", "easy"),
    ],
)
def test_two_alike_in_a_row_change_the_level(tried, day, verdicts, level, then):
    attempts = [tried(n / 100, verdict, level=level) for n, verdict in enumerate(verdicts.split())]
    assert stands(attempts, day(1)).level == then


def test_a_mistake_comes_back_as_a_trap_until_it_is_put_right(tried, day):
    attempts = [tried(**FORGOT_V)]
    assert Progress(attempts, day(1)).suggest() == (find("kv-cache"), "medium", "k-and-v-counted-once", "due")
    assert Progress([*attempts, tried(0.01), tried(0.02)], day(30)).suggest().trap is None
    assert Progress([tried(0, "mistake", mistake="sign-flipped")], day(1)).suggest().trap is None


def test_with_nothing_due_or_new_the_weakest_is_next_but_not_twice_running(tried, day):
    pair = [find("kv-cache"), find("softmax-loss")]
    attempts = [tried(0, hints=1), tried(0.001, calculation="softmax-loss")]
    assert Progress(attempts, day(0.003)).suggest(pair)[::3] == (pair[0], "weakest")
    assert Progress([*attempts, tried(0.002, "wrong")], day(0.003)).suggest(pair).calculation is pair[1]


def test_a_wrong_clock_does_not_hide_a_calculation(tried, day):
    assert stands([tried(4000)], day(0)).due < day(5)


def test_general_mistakes_are_counted_across_calculations(tried, day):
    flipped = [tried(0, "mistake", name, mistake="sign-flipped") for name in ("kv-cache", "softmax-loss")]
    habits = Progress([tried(**FORGOT_V), *flipped], day(1)).mistakes
    assert habits == [("sign-flipped", 2, None), ("k-and-v-counted-once", 1, find("kv-cache"))]


def test_the_summary_ignores_order_and_prints_in_every_format(tried, day, lang):
    draw, names = random.Random(1), [*(made.name for made in khata.calculations()), "not-installed"]
    attempts = [tried(n / 7, draw.choice(["right", "wrong"]), names[n % len(names)]) for n in range(300)]
    attempts.append(tried(50, "mistake", mistake="since-renamed"))
    progress = Progress(attempts, day(60))
    assert json.loads(progress.render("json", lang)) == Progress(attempts[::-1], day(60)).to_dict(lang)
    assert progress.unknown == sum(attempt.calculation == "not-installed" for attempt in attempts) > 0
    assert all("since-renamed" in progress.render(format, lang) for format in FORMATS)


def test_the_summary_needs_no_disk_libraries():
    code = "import sys, khata.practice.progress as p; p.Progress([]).to_dict(); print(*sys.modules)"
    assert not {"sqlite3", "platformdirs"} & {*subprocess.check_output([sys.executable, "-c", code], text=True).split()}
