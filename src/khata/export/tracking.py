"""How long work tells whoever is waiting how far it has got."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from khata.locale import Message


class Track(Protocol):
    """Hands back the items one by one, and may show a bar as they are taken."""

    def __call__[T](self, items: Sequence[T], doing: Message, /) -> Iterable[T]: ...


def silently[T](items: Sequence[T], _: Message, /) -> Iterable[T]:
    return items
