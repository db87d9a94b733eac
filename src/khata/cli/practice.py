"""`khata practice [SUBJECT]...`: answer fresh questions, with hints, and have each mistake named."""

from itertools import chain

import click

from khata.cli._choosing import LEVEL, Chosen, choosing
from khata.cli._shared import command
from khata.locale import InputError, Words
lazy from khata.cli._console import Console, stopping_gently
lazy from khata.cli._practising import Sitting
lazy from khata.practice import book, turns
lazy from khata.render.views import recap

_say = Words("practice")
_SELF_TEST = ("quiz", "self-test", "যাচাই")


@command(_say.under("cli"))
@choosing
@click.option("--trap", metavar="MISTAKE")
@click.option("--choices", is_flag=True)
def main(chosen: Chosen, trap: str | None, choices: bool) -> None:
    console, count, ordering = Console(), chosen.count_given, None
    if is_self_test := any(subject.lower() in _SELF_TEST for subject in chosen.subjects):
        if trap or not chosen._replace(subjects=chosen.subjects[1:]).is_default:
            raise InputError(_say("self-test-alone"))
        paper = book.self_test()
        count, ordering = len(paper.items) + 1, paper.ordering
    sitting = Sitting(console, choices=choices or is_self_test, source="book" if is_self_test else "practice")
    if is_self_test:
        coming = turns.self_test_turns()
    elif chosen.is_seeded or trap:
        coming = turns.in_rotation(
            turns.to_practise(chosen.subjects, trap), chosen.level_given or LEVEL, chosen.seed, trap
        )
    else:
        coming = turns.by_progress(turns.to_practise(chosen.subjects), chosen.level_given, sitting.log.progress)
    first = next(coming)  # before the welcome, so that a bad choice of questions is all that is said
    console.say(_say("welcome-choices" if sitting.choices else "welcome"), _say("reminder"), tone="quiet")
    with stopping_gently(console):
        sitting.run(chain([first], coming), count, ordering)
    if sitting.recap.done:
        console.heading(_say("closing"))
        console.show(recap.document(sitting.recap, console.lang))
        console.say(_say("see-progress"), tone="quiet")
