"""Sitting an exam: answers are taken down against the clock, and nothing is said of them until it is handed in."""

from khata.cli._clock import Clock
from khata.cli._console import Console, command_in
from khata.locale import Words
from khata.locale.numbers import numerals
from khata.practice.exams import Exam, Script
from khata.practice.questions import Part
from khata.practice.responses import why_illegible
from khata.practice.turns import Turn
from khata.render.document import Document, Entry, Prose

COMMANDS = ("skip", "back", "go", "list", "question", "finish", "help")
_NO_HELP = ("hint", "check", "solution")
_UNDERSTOOD = (*COMMANDS, *_NO_HELP, "next", "quit")

_say = Words("exam")


class Hall:
    """Places count from 0. The place after the last question is the look over the paper, before handing it in."""

    def __init__(self, console: Console, exam: Exam, minutes: float) -> None:
        self.console, self.exam, self.clock = console, exam, Clock(minutes)
        self.answers: list[dict[str, str]] = [{} for _ in exam.questions]
        self.late: set[tuple[int, str]] = set()
        self._end, self._has_rung = len(exam.questions), False

    def sit(self) -> None:
        place: int | None = 0
        while place is not None:
            place = self._question(place) if place < self._end else self._look_over()

    def script(self) -> Script:
        return self.exam.marked(self.answers, {place for place, _ in self.late})

    def _question(self, place: int) -> int | None:
        """Take a question's parts, and give the place to go to, or None to hand in."""
        console, question = self.console, self.exam.questions[place]
        console.heading(Words("practice")("number-of", n=place + 1, of=self._end))
        console.question(question)
        for part in question.statement().parts:
            console.tip(question, part.result)
            if earlier := self.answers[place].get(part.result):
                console.say(_say("earlier", letter=f" {part.letter}".rstrip(), answer=earlier), tone="quiet")
            while True:
                command, typed = self._read(part.letter, place)
                if command:
                    return self._moved(place, command, typed)
                if not typed or self._taken(place, part, typed):
                    break
        return self._next_blank(place)

    def _next_blank(self, place: int) -> int:
        """After going back to change an answer, the learner returns to where they had got to."""
        return next((n for n in range(place + 1, self._end) if not self._is_full(n)), self._end)

    def _is_full(self, place: int) -> bool:
        return len(self.answers[place]) == len(self.exam.questions[place].asked)

    def _taken(self, place: int, part: Part, typed: str) -> bool:
        answers, is_late = self.answers[place], self.clock.is_up
        if is_late and part.result in answers and (place, part.result) not in self.late:
            self.console.say(_say("stands"), tone="unsure", inset=True)
        elif trouble := why_illegible(self.exam.questions[place], part.result, typed):
            self.console.say(*trouble, _say("ask-again"), tone="unsure", inset=True)
            return False
        else:
            answers[part.result] = typed
            if is_late:
                self.late.add((place, part.result))
        return True

    def _look_over(self) -> int | None:
        self.console.heading(_say("look-over"))
        self._list()
        while True:
            self.console.say(_say("hand-in"), tone="quiet")
            command, typed = self._read("", self._end)
            if command in ("back", "go"):
                return self._moved(self._end, command, typed)
            if command == "finish" or not (command or typed):
                return None
            if (place := self._place(typed)) is not None:
                return place

    def _read(self, label: str, place: int) -> tuple[str, str]:
        """The next answer, or the next command that leaves the question."""
        console = self.console
        while True:
            command, rest = command_in(console.read(label, COMMANDS, clock=self.clock), _UNDERSTOOD)
            if self.clock.is_up and not self._has_rung:
                self._has_rung = True
                console.say(_say("time-up"), tone="wrong", inset=True)
            if command in _NO_HELP:
                console.say(_say("no-help"), tone="quiet", inset=True)
            elif command == "help":
                console.help(COMMANDS, _say.under("commands"))
            elif command == "list":
                self._list()
            elif command == "question":
                console.question(self.exam.questions[min(place, self._end - 1)])
            elif command == "go" and self._place(rest) is None:
                console.say(_say("no-such-question", last=self._end), tone="unsure", inset=True)
            else:
                return {"next": "skip", "quit": "finish"}.get(command, command), rest

    def _moved(self, place: int, command: str, rest: str) -> int | None:
        return {"skip": place + 1, "back": max(place - 1, 0), "go": self._place(rest), "finish": None}[command]

    def _place(self, typed: str) -> int | None:
        return int(typed) - 1 if typed.isdecimal() and len(typed) < 5 and 1 <= int(typed) <= self._end else None

    def _list(self) -> None:
        lang, entries = self.console.lang, []
        for n, (question, answers) in enumerate(zip(self.exam.questions, self.answers, strict=True), 1):
            lines = [
                Prose(
                    f"{part.letter} {answers.get(part.result) or _say('blank').text()}".strip(),
                    "" if part.result in answers else "unsure",
                )
                for part in question.statement().parts
            ]
            entries.append(Entry("asked", numerals(str(n), lang), lines))
        self.console.show(Document("answers", lang, "", {"answers": entries}))

    def go_over(self) -> None:
        """After the marking: show the solution of any question that is asked for."""
        console = self.console
        while True:
            console.say(_say("go-over"), tone="quiet")
            if (place := self._place(console.read())) is None:
                return
            question = self.exam.questions[place]
            console.heading(Words("practice")("number-of", n=place + 1, of=self._end))
            console.question(question)
            console.solution(Turn(question, item=self.exam.items[place] if self.exam.items else None))
