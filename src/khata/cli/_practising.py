"""The practice loop: set a question, take its parts one by one, log it, and offer what comes next."""

import re
from collections.abc import Iterable
from contextlib import suppress

from khata.cli._console import Console, command_in, undisturbed
from khata.graph.printer import plain
from khata.locale import LANGUAGES, InputError, Message, Words, did_you_mean
from khata.locale.numbers import numerals
from khata.practice.book import Ordering
from khata.practice.progress.log import Log
from khata.practice.questions import Hint, Part
from khata.practice.recap import Done, Recap
from khata.practice.responses import Response, last_part, lettered, without_preface
from khata.practice.turns import Turn
from khata.render.document import Maths, Prose
from khata.render.views import marks, report

ANSWERING = ("hint", "check", "solution", "skip", "question", "help", "quit")
AFTERWARDS = ("next", "retry", "check", "solution", "question", "help", "quit")
ASKED_AGAIN = ("unreadable", "imprecise")

_say = Words("practice")
_questions = Words("questions")


class Quit(Exception):
    """The learner has had enough."""


class Sitting:
    def __init__(self, console: Console, *, choices: bool, source: str = "practice") -> None:
        self.console, self.choices, self.source = console, choices, source
        self.log, self.recap = Log(), Recap()

    def run(self, turns: Iterable[Turn], count: int | None, ordering: Ordering | None = None) -> None:
        with suppress(Quit):
            for n, turn in enumerate(turns, 1):
                place = _say("number-of", n=n, of=count) if count else _say("number", n=n)
                following: Turn | None = turn
                while following:
                    following, place = self._take(following, place, is_last=n == count), _say("extra")
                if n == count:
                    return
            if ordering:
                self._order(ordering, _say("number-of", n=count, of=count))

    def _take(self, turn: Turn, place: Message, *, is_last: bool) -> Turn | None:
        """See a question through, and give the one with the same trap if the learner wants it."""
        turn = turn._replace(question=last_part(turn.question)) if self.choices else turn
        question, trying = turn.question, _Try(self.console, turn, choices=self.choices)
        title = question.solution.calculation.title
        self.console.heading(_say("heading", place=place, title=title, level=_questions(question.level)))
        if turn.why:
            self.console.say(turn.why, tone="quiet")
        trying.show_question()
        is_over = None  # until the learner either sees it through or skips it
        try:
            is_over = trying.answer_all()
        finally:
            with undisturbed():
                response = Response(question, trying.answers, interrupted=is_over is None)
                if response.answers or is_over:
                    self._keep(response, trying.helped)
                elif turn.item and is_over is False:  # a test is out of all its questions
                    self.recap.done.append(Done(title, response.verdict, response=response))
        if not is_over or (is_last and response.verdict == "right"):
            return None
        return self._afterwards(trying, turn.with_trap(response.mistake) if response.mistake else None, is_last)

    def _keep(self, response: Response, hints: int) -> None:
        self.recap.done.append(Done(response.question.solution.calculation.title, response.verdict, hints, response))
        if notice := self.log.record(response.attempt(hints=hints, source=self.source)):
            self.console.say(notice, tone="unsure")

    def _afterwards(self, trying: _Try, trap: Turn | None, is_last: bool) -> Turn | None:
        console, offers = self.console, _say.under("offers")
        while True:
            onward = offers("trap") if trap else offers("finish" if is_last else "next")
            console.gap()
            console.say(onward, offers("missed" if trying.missed else "right"), tone="quiet")
            command, rest = trying.read("", AFTERWARDS, trying.missed[0] if trying.missed else trying.parts[-1])
            if command == "solution":
                console.solution(trying.turn)
            elif command == "next" or not (command or rest):
                return None if command else trap
            elif not command and not console.is_live:  # a file of answers need not say when to move on
                console.unread(rest)
                return None
            elif trying.missed:
                if rest:
                    console.unread(rest)
                trying.again()

    def _order(self, ordering: Ordering, place: Message) -> None:
        console, title = self.console, _say("ordering")
        console.heading(_say("plain-heading", place=place, title=title))
        console.gap()
        console.note(Prose(ordering.text))
        labels = [numerals(str(n + 1), console.lang) for n in range(len(ordering.steps))]
        for label, step in zip(labels, ordering.steps, strict=True):
            console.note(Prose(step), label=f"{label})")
        console.gap()
        while True:
            console.say(_say("type-an-order", example=" ".join(labels)), tone="quiet")
            command, typed = command_in(console.read(commands=ANSWERING), ANSWERING)
            order = [int(digit) - 1 for digit in re.findall(r"\d", typed)]
            if command == "quit":
                return
            if command in ("skip", "solution") or sorted(order) == sorted(ordering.right):
                break
        verdict = "right" if order == ordering.right else "wrong" if order else "skipped"
        self.recap.done.append(Done(title, verdict))
        if order:
            console.say(Words("render", ("marks",))(verdict), tone=verdict, inset=True)
        console.note(Prose(" → ".join(labels[n] for n in ordering.right)), Prose(ordering.why), inset=True)


class _Try:
    """One question on the desk: the answers so far, and the help that has been taken."""

    def __init__(self, console: Console, turn: Turn, *, choices: bool) -> None:
        self.console, self.turn, self.question = console, turn, turn.question
        self.choices = [plain(self.question.written(it)) for it in self.question.choices] if choices else []
        self.parts = self.question.statement().parts
        self.answers: dict[str, str] = {}
        self.hints: list[Hint] = []
        self.checks = 0

    @property
    def helped(self) -> int:
        return len(self.hints) + self.checks

    @property
    def missed(self) -> list[Part]:
        marked = Response(self.question, self.answers).marks.marks
        return [part for part in self.parts if part.result not in marked or marked[part.result].verdict != "right"]

    def answer_all(self) -> bool:
        """Ask each part that is not yet right. False if the question was skipped."""
        for part in self.missed:
            if part is not self.parts[0]:
                self.console.gap()
                self.console.note(Prose(part.text), label=part.letter)
            if not self.choices:
                self.console.tip(self.question, part.result)
            while part.result not in self.answers:
                command, typed = self.read(part.letter, ANSWERING, part)
                if command == "solution":
                    self.console.solution(self.turn)
                if command:
                    return command == "solution"
                self._answer(part, typed)
        return True

    def again(self) -> None:
        missed = {part.result for part in self.missed}
        self.answers = {result: typed for result, typed in self.answers.items() if result not in missed}
        self.console.say(_say("second-try"), tone="quiet")
        self.answer_all()

    def read(self, label: str, commands: tuple[str, ...], part: Part) -> tuple[str, str]:
        """The next line that moves things on. Commands that only show something are seen to here."""
        while True:
            command, rest = command_in(self.console.read(label, commands), (*ANSWERING, *AFTERWARDS))
            is_working = sum("=" in line for line in rest.splitlines()) > 1
            if command == "quit":
                raise Quit
            if command == "check" or is_working:
                self._check(rest or self._pasted(), part)
            elif command == "hint":
                self._hint(part)
            elif command == "question":
                self.show_question()
            elif command in ("skip", "next"):
                return "skip" if "skip" in commands else "next", ""
            elif command == "help" or (command and command not in commands):
                self.console.help(commands, _say.under("commands"))
            else:
                return command, rest

    def _answer(self, part: Part, typed: str) -> None:
        console = self.console
        if self.choices and not (typed := self._chosen(typed)):
            console.say(_say("pick-a-letter", last=_letters(console.lang)[len(self.choices) - 1]), inset=True)
            return
        if not typed:
            console.say(_say("reminder"), tone="quiet", inset=True)
            return
        mark = self.question.mark({**self.answers, part.result: typed})[part.result]
        if mark.verdict not in ASKED_AGAIN:
            self.answers[part.result] = typed
            console.note(*marks.told(lettered(mark, self.parts), console.lang), inset=True)
        elif mark.read_as is None and typed.isalpha() and (guess := did_you_mean(typed, ANSWERING)):
            console.say(guess, tone="unsure", inset=True)
        else:
            console.say(*without_preface(mark.sentences), _say("ask-again"), tone="unsure", inset=True)

    def _chosen(self, typed: str) -> str:
        """Only a letter picks: a 2 might mean the second choice, or the one that is 2."""
        letter = typed.lower().strip("(). ")
        offered = (dict(zip(_letters(lang), self.choices, strict=False)) for lang in LANGUAGES)
        return next((by_letter[letter] for by_letter in offered if letter in by_letter), "")

    def _hint(self, part: Part) -> None:
        done = [other.result for other in self.parts if other not in self.missed and other is not part]
        left = self.turn.hints(part.result, done, self.hints)
        if not left:
            self.console.say(_say("no-more-hints"), tone="quiet", inset=True)
            return
        self.hints.append(left[0])
        self.console.say(_say("hint" if left[1:] else "last-hint", title=left[0].title), tone="label", inset=True)
        self.console.note(*map(Maths, left[0].lines), inset=True)

    def _pasted(self) -> str:
        """Blank lines are part of a working, so it ends at a full stop."""
        self.console.say(_say("paste"), tone="quiet", inset=True)
        lines: list[str] = []
        with suppress(EOFError):
            while not lines or lines[-1].strip() not in (".", "।"):
                lines += self.console.read(prompt="│ ").splitlines() or [""]
            lines.pop()
        return "\n".join(lines)

    def _check(self, working: str, part: Part) -> None:
        try:
            checked = self.turn.checked(working, part.result)
        except InputError as error:
            self.console.say(*error.messages, tone="unsure", inset=True)
        else:
            self.checks += checked.verdict != "unchecked"
            self.console.show(report.document(checked, self.console.lang))

    def show_question(self) -> None:
        self.console.question(self.question)
        for letter, choice in zip(_letters(self.console.lang), self.choices, strict=False):
            self.console.note(Prose(choice), label=f"{letter})")
        if self.choices:
            self.console.gap()


def _letters(lang: str) -> str:
    return _questions("letters").text(lang)
