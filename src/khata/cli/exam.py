"""`khata exam [SUBJECT]...`: sit the book's timed set, or a fresh exam, and learn whether you are ready."""

import sys

import click

from khata.cli._choosing import Chosen, choosing
from khata.cli._shared import command, format_option, show
from khata.locale import Words
from khata.locale.numbers import numerals
lazy from khata.cli._clock import minutes_and_seconds
lazy from khata.cli._console import Console, stopping_gently, undisturbed
lazy from khata.cli._examining import Hall
lazy from khata.practice.exams import book_exam, fresh_exam
lazy from khata.practice.progress.log import Log
lazy from khata.render.document import Verbatim
lazy from khata.render.views import script as script_view

MOST_MINUTES = 1440

_say = Words("exam")


@command(_say.under("cli"))
@choosing
@click.option("--fresh", is_flag=True)
@click.option("--minutes", type=click.IntRange(1, MOST_MINUTES))
@format_option()
def main(chosen: Chosen, fresh: bool, minutes: int | None, format: str) -> None:
    exam = book_exam() if chosen.is_default and not fresh else fresh_exam(*chosen.arguments)
    minutes = minutes or exam.minutes
    console = Console(sys.stdout if format == "text" else sys.stderr)  # any other format is for a file or a program
    console.say(_say("length", title=exam.title, n=len(exam.questions), minutes=minutes), tone="strong")
    console.say(_say("rules"), _say("precision") if exam.items else None)
    console.say(_say("reminder"), tone="quiet")
    hall, is_handed_in = Hall(console, exam, minutes), False
    with stopping_gently(console):
        try:
            hall.sit()
            is_handed_in = True
        finally:  # before anything more is printed, since the window may have gone
            with undisturbed():
                used, script, log = hall.clock.used, hall.script(), Log()
                notices = [notice for attempt in script.attempts() if (notice := log.record(attempt))]
    if format == "text":
        document = script_view.document(script, console.lang)
        console.heading(_say.under("script")("title"))
        document.title = ""
        console.show(document)
    else:
        show(script, format)
    for notice in notices:
        console.say(notice, tone="unsure")
    again = None if exam.items else _say("again")
    console.say(_say("time-taken", used=numerals(minutes_and_seconds(used), console.lang)), again, tone="quiet")
    if again:
        console.note(Verbatim(f"khata exam {chosen.command_line()}"), inset=True)
    if is_handed_in and format == "text" and script.right < len(exam.questions):
        with stopping_gently(console):
            hall.go_over()
