"""Moodle's rules for reading and matching numerical answers, applied to the XML as it is exported."""

import html
import re
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from xml.etree.ElementTree import fromstring, tostring

import pytest

import khata
from khata.export import moodle
from khata.export.variants import variants
from khata.locale import InputError
from khata.practice import posed
from khata.sheet import LEVELS

NUMBER = r"-?\d+(?:\.\d+)?"


def fields(element):
    """Each field's answers, as (fraction, value, tolerance, feedback). A bare } ends a field, and a ~ an answer."""
    element = fromstring(tostring(element))
    if element.get("type") == "numerical":
        read = [
            (it.get("fraction"), *map(it.findtext, ("text", "tolerance", "feedback/text")))
            for it in element.iter("answer")
        ]
        return [[(int(fraction), float(value), float(within), said) for fraction, value, within, said in read]]
    found = []
    for field in re.findall(r"\{\d+:NUMERICAL:(.*?)\}", element.findtext("questiontext/text")):
        read = [re.fullmatch(rf"(=|%0%)({NUMBER}):({NUMBER})#(.*)", answer).groups() for answer in field.split("~")]
        found.append([(100 * (mark == "="), float(value), float(within), said) for mark, value, within, said in read])
    return found


def matched(field, response):
    """The first answer whose interval holds the response. Moodle widens each by a relative 1e-14."""
    for fraction, value, within, said in field:
        if abs(float(response) - value) <= within + 1e-14 * max(within, abs(value), 1e-14):
            return fraction, html.unescape(said)
    return 0, ""


def typed(entries, form, rounding):
    if form.is_exact:
        return entries
    values = [Decimal(f"{float(entry / form.scale):.12g}") for entry in entries]
    if form.decimals:
        return [value.quantize(Decimal(1).scaleb(-form.decimals), rounding) for value in values]
    return [value.quantize(Decimal(1).scaleb(value.adjusted() - 3), rounding) for value in values]


@pytest.mark.parametrize("level", LEVELS)
def test_every_right_answer_is_accepted_and_every_mistake_refused(calculation, level):
    drawn = variants(calculation.name, level, "moodle", moodle.is_clear)
    for question in (next(drawn), next(drawn)):
        remaining = fields(moodle.element(question, "name", "en"))
        kept = moodle.markable(question)
        assert kept.asked[-1] == question.asked[-1]
        for name, ways in kept.ways.items():
            size = len(ways.truth.entries) * ways.truth.is_numeric
            own, remaining = remaining[:size], remaining[size:]
            for outcome in [ways.truth, *ways.mistaken] if size else ():
                for rounding in (
                    (ROUND_HALF_UP, ROUND_DOWN) if outcome.is_numeric and len(outcome.entries) == size else ()
                ):
                    earned = [
                        matched(*pair)[0]
                        for pair in zip(own, typed(outcome.entries, kept.forms[name], rounding), strict=True)
                    ]
                    assert all(earned) == (outcome is ways.truth), (name, outcome.route.mistakes)
        assert not remaining


def test_rounded_steps_are_accepted_and_a_mistake_is_named():
    solution = khata.solve("softmax-loss", logits=[1.5, 0.5, -1], target=0)
    [loss] = fields(moodle.element(posed(solution, ["loss"]), "name", "en"))
    assert [matched(loss, response)[0] for response in ("0.3715", "0.3716", "0.373", "0.38")] == [100, 100, 0, 0]
    assert matched(loss, "0.5360") == (0, solution.calculation.mistake("wrong-log-base").text("en").replace("`", ""))


def test_a_size_is_asked_for_in_a_unit_and_the_other_kind_of_unit_is_named():
    solution = khata.solve("kv-cache", layers=24, d_model=2048, tokens=4096, batch=8)
    element = moodle.element(posed(solution, ["bytes"]), "name", "en")
    [size] = fields(element)
    assert "in GiB" in element.findtext("questiontext/text")
    assert matched(size, "6")[0] == 100
    assert matched(size, "6.4425")[0] == 0 and "1024" in matched(size, "6.4425")[1]


def test_a_bank_has_a_category_for_each_calculation_and_no_variant_twice(lang):
    made = moodle.bank(["attention", "lora"], seed=1, variants=6, title="A/B <i>&\x00", lang=lang)
    quiz = fromstring(made.xml)
    categories = [it.text for it in quiz.iterfind("question/category/text")]
    assert len(categories) == 2 and all(it.startswith("$course$/top/A//B <i>&/") for it in categories)
    assert len({it.text for it in quiz.iterfind("question/questiontext/text")}) == 12
    assert all("\\(" in it.text for it in quiz.iterfind("question/generalfeedback/text"))
    assert made.sizes == {"attention": 6, "lora": 6}


def test_without_a_seed_each_bank_is_new():
    assert moodle.bank(["attention"], variants=3).xml != moodle.bank(["attention"], variants=3).xml


def test_too_many_variants_are_refused():
    with pytest.raises(InputError, match="`variants`"):
        moodle.bank(variants=10**6)
