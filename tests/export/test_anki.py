"""The deck, through Anki's own importer."""

import itertools

import pytest

from khata.export import anki as export

collection = pytest.importorskip("anki.collection")


@pytest.fixture
def imported(tmp_path):
    cards, names = collection.Collection(str(tmp_path / "collection.anki2")), itertools.count()

    def take(deck):
        (path := tmp_path / f"{next(names)}.apkg").write_bytes(deck.package)
        return cards.import_anki_package(collection.ImportAnkiPackageRequest(package_path=str(path))).log, cards

    yield take
    cards.close()


def test_every_calculation_becomes_a_card_that_renders(imported, lang):
    deck = export.deck(seed=1, variants=1, title="<b>Mine</b>", lang=lang)
    log, cards = imported(deck)
    assert len(log.new) == cards.card_count() == deck.cards >= 80
    assert "<b>Mine</b>" in [it.name for it in cards.decks.all_names_and_ids()]
    for card in map(cards.get_card, cards.find_cards("tag:khata::*")):
        assert 'class="answer"' in card.answer() and 'class="answer"' not in card.question()


def test_a_second_import_updates_and_adds_nothing(imported, monkeypatch):
    first, _ = imported(export.deck(["vision"], seed=1, variants=2))
    monkeypatch.setattr("time.time", lambda: 4e9)  # Anki takes a correction only if it is later by a second
    monkeypatch.setattr(export.markup, "worked", lambda *_: "corrected")
    second, cards = imported(export.deck(["vision"], seed=1, variants=2))
    assert not second.new and len(second.updated) == len(first.new) == cards.note_count()
    assert len(cards.find_notes("corrected")) == cards.note_count()
    assert len(imported(export.deck(["vision"], seed=1, variants=2, lang="bn"))[0].new) == len(first.new)
