"""A learner's progress: mastery by topic, the commonest mistakes, what is due and what to do next."""

from datetime import timedelta

from khata.locale import Message, Words
from khata.practice.progress.summary import Habit, Progress
from khata.render.document import Block, Document, Entry, Grid, Prose
from khata.topics import topic_title

BAR = 10  # cells
MOST_DUE = 8

_say = Words("progress")


def document(progress: Progress, lang: str) -> Document:
    def said(key: str, /, **arguments: object) -> str:
        return _say(key, **arguments).text(lang)

    if not progress.attempts:
        return Document("progress", lang, said("title"), {"totals": [Entry("summary", "", [Prose(said("empty"))])]})
    share = progress.right / progress.attempts
    totals = [Prose(said("totals", attempts=progress.attempts, right=progress.right, share=share))]
    totals += [Prose(said("unknown", n=progress.unknown), "quiet")] if progress.unknown else []
    topics = [
        (
            f"{_bar(topic.mastery)} {said('per-cent', n=round(100 * topic.mastery))}",
            said("tried", topic=topic_title(topic.name), tried=topic.tried, all=len(topic.calculations)),
        )
        for topic in progress.topics
    ]
    mistakes = [(said("times", n=habit.times), _habit(habit, lang)) for habit in progress.mistakes]
    chosen = progress.suggest()
    level = _say.under("levels")(chosen.level)
    suggestion = said("suggestion", title=chosen.calculation.title, level=level, reason=chosen.message)
    sections = {
        "totals": [Entry("summary", "", totals)],
        "mastery": [Entry("table", said("mastery"), [Grid((), topics)])],
        "mistakes": [Entry("table", said("mistakes"), [Grid((), mistakes)] if mistakes else [])],
        "due": [Entry("table", said("due"), _due(progress, lang))],
        "next": [Entry("meaning", said("next"), [Prose(suggestion), Prose(said("start"), "quiet")])],
    }
    return Document("progress", lang, said("title"), sections)


def _bar(share: float) -> str:
    return ("█" * round(BAR * share)).ljust(BAR, "░")


def _habit(habit: Habit, lang: str) -> str:
    place = f"{habit.calculation.title.text(lang)}: " if habit.calculation else ""
    return place + habit.message.text(lang)


def _due(progress: Progress, lang: str) -> list[Block]:
    if due := progress.due:
        listed = Grid((), [(f"`{calculation.name}`", calculation.title.text(lang)) for calculation in due[:MOST_DUE]])
        return [listed, Prose(_say("more-due", n=len(due) - MOST_DUE).text(lang))] if due[MOST_DUE:] else [listed]
    soonest = progress.next_due
    return [Prose(_say("nothing-due", wait=_wait(soonest - progress.now)).text(lang))] if soonest else []


def _wait(length: timedelta) -> Message:
    unit = next((unit for unit in ("days", "hours") if length >= timedelta(**{unit: 1})), "minutes")
    return _say.under("waits")(unit, n=max(1, round(length / timedelta(**{unit: 1}))))
