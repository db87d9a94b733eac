"""Typing a line at a terminal. Not through readline: some Pythons' has no pasting, and hangs if the window closes."""

import os
from collections.abc import Callable, Sequence

from prompt_toolkit import ANSI, PromptSession, utils
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.shortcuts import CompleteStyle

from khata.render.columns import cells

# Its own measure, for which it has no setting, gives Bangla's া and ি no cell, and the cursor drifts off the text.
utils.wcwidth = cells  # type: ignore[attr-defined, assignment]

TICK = 0.25  # seconds between drawings of a prompt that holds a clock


class Editor:
    """It keeps a history, completes with Tab, and takes pasted lines as one answer."""

    def __init__(self) -> None:
        os.environ["PROMPT_TOOLKIT_NO_CPR"] = "1"  # only menus need to ask where the cursor is
        self._session = PromptSession[str](complete_style=CompleteStyle.READLINE_LIKE, complete_while_typing=False)

    def read(self, prompt: Callable[[], str], words: Sequence[str], *, ticks: bool) -> str:
        completer = WordCompleter([*words], sentence=True)
        return self._session.prompt(lambda: ANSI(prompt()), completer=completer, refresh_interval=TICK if ticks else 0)
