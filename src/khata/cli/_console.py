"""A conversation at the terminal, with line editing, or down a pipe. Either way it reads the same afterwards."""

import io
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TextIO
from unicodedata import normalize

import click

from khata.cli._clock import Clock
from khata.cli._shared import terminal
from khata.graph.printer import plain
from khata.locale import LANGUAGES, Message, Words, language
from khata.practice import Question
from khata.practice.turns import Turn
from khata.render import text
from khata.render.document import Block, Document, Entry, Grid, Prose, harmless
from khata.render.views import question as question_view
from khata.render.views.solution import page_document
lazy from khata.cli._editor import Editor

LONGEST_LINE = 1_000_000  # characters, so that an endless stream is not held whole
PROMPT = "› "

_say = Words("practice")
_spellings = _say.under("spellings")


class Console:
    """Talk inside `stopping_gently`: `read` raises EOFError at the end of input, and KeyboardInterrupt at Ctrl-C."""

    def __init__(self, stream: TextIO | None = None) -> None:
        self.stream, self.lang = stream or sys.stdout, language()
        self.is_live = sys.stdin.isatty() and self.stream is sys.stdout and sys.stdout.isatty()
        self._unread: list[str] = []
        self._tips: set[str] = set()
        self._is_after_gap = False
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8", errors="replace")
        self._editor = Editor() if self.is_live else None

    def read(
        self, label: str = "", commands: Sequence[str] = (), prompt: str = PROMPT, clock: Clock | None = None
    ) -> str:
        def prompt_now() -> str:
            face = [text.Pen(terminal(self.stream)["colour"]).styled(clock.face, clock.tone)] if clock else []
            return " ".join(filter(None, (*face, label, prompt)))

        self._is_after_gap = False
        if self._editor and self._unread:
            return self._unread.pop()
        if self._editor:
            words = sorted({name for command in commands for name in (command, spellings(command, self.lang)[0])})
            return self._editor.read(prompt_now, words, ticks=bool(clock)).strip()
        click.echo(prompt_now(), self.stream, nl=False)
        line = self._unread.pop() if self._unread else sys.stdin.readline(LONGEST_LINE)
        if not line:
            raise EOFError
        line = line.removeprefix("\ufeff").strip()
        if not (sys.stdin.isatty() and self.stream.isatty()):  # where the terminal has not echoed it already
            click.echo(harmless(line), self.stream)
        return line

    def unread(self, line: str) -> None:
        """Keep a line for the next prompt."""
        self._unread.append(line)

    def gap(self) -> None:
        if not self._is_after_gap:
            self._print("")

    def _print(self, lines: str) -> None:
        click.echo(lines, self.stream)
        self._is_after_gap = not lines

    def show(self, document: Document) -> None:
        self.gap()
        self._print(text.printed(document, **terminal(self.stream)))
        self.gap()

    def note(self, *blocks: Block, label: str = "", inset: bool = False) -> None:
        """Print blocks with no gap around them: as a paragraph, or set in, perhaps beside a label."""
        entry = Entry("note" if label or inset else "summary", label, blocks)
        document = Document("note", self.lang, "", {"note": [entry]})
        self._print(text.printed(document, **terminal(self.stream)))

    def say(self, *messages: Message | None, tone: str = "", inset: bool = False) -> None:
        self.note(Prose(" ".join(message.text() for message in messages if message), tone), inset=inset)

    def heading(self, title: Message) -> None:
        fitted = terminal(self.stream)
        pen = text.Pen(fitted["colour"])
        rule = [pen.styled("─" * fitted["width"], "quiet")] if fitted["width"] else []
        self.gap()
        self._print("\n".join([*rule, *pen.prose(title.text(), fitted["width"], "strong")]))

    def question(self, question: Question) -> None:
        """The statement alone. One of the book's asks in its own words."""
        document = question_view.document(question, self.lang)
        document.title = ""
        if question.wording:
            del document.sections["parts"]
        self.show(document)

    def solution(self, turn: Turn) -> None:
        """The working, and then each answer as the question wanted it written."""
        document, question = page_document(turn.solution()._replace(title="", givens=[], assumptions=[])), turn.question
        answers = [
            Prose(f"{it.letter} {plain(question.answer(it.result))}".strip()) for it in question.statement().parts
        ]
        document.sections["answers"] = [Entry("meaning", _say("answer").text(), answers, tone="right")]
        self.show(document)

    def tip(self, question: Question, result: str) -> None:
        """Say how to type a list, or a matrix, the first time that one is wanted."""
        sides = sum(size > 1 for size in question.ways[result].truth.shape)
        key = ("", "type-a-list", "type-a-matrix")[min(sides, 2)]
        if key and key not in self._tips:
            self._tips.add(key)
            self.say(_say(key), tone="quiet")

    def help(self, commands: Sequence[str], words: Words) -> None:
        rows = [
            (f"`{', '.join(dict.fromkeys((spellings(name, self.lang)[0], name)))}`", words(name).text())
            for name in commands
        ]
        self.note(Grid((), rows), inset=True)


def spellings(command: str, lang: str) -> list[str]:
    return _spellings(command).text(lang).split()


def command_in(line: str, commands: Sequence[str]) -> tuple[str, str]:
    """The command that a line starts with, in either language, and the rest of it. With none, "" and the line."""
    first, *rest = line.split(maxsplit=1) or [""]
    word = normalize("NFC", first.lower().strip(":/`"))
    for command in commands:
        known = [normalize("NFC", spelling) for lang in LANGUAGES for spelling in spellings(command, lang)]
        if word in known and (not rest or command in ("check", "go")):  # "h = 0.5" is an answer
            return command, "".join(rest)
    return "", line


@contextmanager
def stopping_gently(console: Console) -> Iterator[None]:
    """End the block quietly at Ctrl-C or the end of input, and if the window is closed or the process told to end."""
    try:
        with _on_any_ending(signal.default_int_handler):
            yield
    except EOFError, KeyboardInterrupt:
        if not console.is_live:
            click.echo(file=console.stream)  # the prompt's line was left unfinished


def undisturbed() -> AbstractContextManager[None]:
    """For keeping answers: a second Ctrl-C must not cut that short."""
    return _on_any_ending(signal.SIG_IGN)


@contextmanager
def _on_any_ending(handler: Any) -> Iterator[None]:
    endings = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {ending: signal.signal(ending, handler) for ending in endings}
    try:
        yield
    finally:
        for ending, usual in before.items():
            signal.signal(ending, usual)
