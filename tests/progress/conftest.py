from datetime import UTC, datetime, timedelta

import pytest

from khata.practice.progress import Attempt

START = datetime(2026, 3, 1, 9, tzinfo=UTC)


@pytest.fixture
def day():
    return lambda days: START + timedelta(days=days)


@pytest.fixture
def tried(day):
    """An attempt, so many days after the start."""

    def attempt(days=0, verdict="right", calculation="kv-cache", inputs=None, **rest):
        return Attempt.new(calculation, inputs or {"layers": 24}, verdict=verdict, when=day(days), **rest)

    return attempt
