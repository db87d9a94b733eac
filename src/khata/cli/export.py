"""`khata export FORMAT`: papers, question banks, flashcards and the book, as files."""

from khata.cli._shared import group
from khata.locale import Words

_say = Words("export", ("cli",))


@group(_say)
def main() -> None: ...
