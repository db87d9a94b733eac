"""Every page in both languages and formats, the glossary, and `khata book`."""

import re
import subprocess
import sys

import pytest

from khata.cli import run
from khata.locale import InputError
from khata.practice import book
from khata.render.book import printed
from khata.render.columns import cells

PAGES = [link.name for link in (*dict(book.contents("en").chapters), *book.contents("en").back_pages)]


@pytest.mark.parametrize("name", PAGES)
def test_every_page_is_printed_with_nothing_left_unfilled(name, lang):
    page = book.page(name, lang)
    text = printed(page, "text", lang, solutions=True).partition("import numpy")[0]
    assert not re.search(r"\{\w+[.:]\w|\bNone\b(?! of)|\bnan\b|^@|\*\*", text, re.M)
    markdown = printed(page, "markdown", lang, solutions=True)
    assert book.link(name, lang).title in markdown.splitlines()[0]
    assert all(line.count("$") % 2 == 0 for line in markdown.splitlines())


def test_a_problem_fits_the_terminal(number, lang):
    text = printed(book.problem(number, lang), "text", lang, solutions=True, width=80, colour=True)
    assert max(map(cells, text.splitlines())) <= 80


def test_every_answer_box_and_working_has_words_of_its_own(number, lang):
    for part in book.problem(number, lang).parts:
        assert part.text != part.name
        captions = [working.caption for working in part.workings]
        assert len(captions) < 2 or len(set(captions) - {""}) == len(captions)
        assert all(ask.label and "_" not in ask.label.split()[0] for it in part.workings for ask in it.asks)


def test_reading_one_problem_solves_no_other():
    script = (
        "from khata.practice import book; from khata.sheet import Calculation; solved = []; solve = Calculation.solve;"
        "Calculation.solve = lambda self, **inputs: solved.append(self.name) or solve(self, **inputs);"
        "book.contents(); book.problem('2.3'); print(*solved)"
    )
    solved = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert solved.split() == ["softmax-loss"] * 3


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("৫.২", "5.2"),
        (" 10.4 ", "10.4"),
        ("Problem 5,2", "5.2"),
        ("অধ্যায় ১০", "10"),
        ("ch05", "5"),
        ("Vision", "4"),
        ("lesson", "1"),
        ("self-test", "quiz"),
        ("শব্দকোষ", "glossary"),
    ],
)
def test_pages_are_found_as_people_type_them(typed, name):
    assert book.page_name(typed) == name


@pytest.mark.parametrize("typed", ["5.9", "11", "0", "5.2.1", "glosary", "9" * 5000, "-3", "{x}"])
def test_an_unknown_page_is_refused_by_name(typed, lang):
    with pytest.raises(InputError) as refusal:
        book.page(typed)
    assert f"`{typed[:20]}" in refusal.value.text(lang)


def test_terms_are_found_once_outside_code_and_before_a_bangla_ending():
    found = book.spans("The **KV cache** holds keys, not `logits`; a key is a key. Logit-গুলোর monkey", "bn")
    assert [(span.text, span.mark, span.definition.term) for span in found if span.definition] == [
        ("KV cache", "bold", "KV cache"),
        ("keys", "", "key"),
        ("Logit", "", "logit"),
    ]
    assert (
        "".join(span.text for span in found) == "The KV cache holds keys, not logits; a key is a key. Logit-গুলোর monkey"
    )


def test_every_term_of_the_glossary_occurs_in_the_book(lang):
    text = " ".join(
        printed(book.page(name, lang), "text", lang, solutions=True) for name in PAGES if name != "glossary"
    )
    found = {span.definition for span in book.spans(text.replace("`", ""), lang)}
    assert [it.term for it in book.glossary(lang).definitions if it not in found] == []


def test_the_prompt_holds_the_problem_and_none_of_its_answers(lang):
    problem = book.problem("5.6", lang)
    prompt = book.prompt(problem, lang)
    assert problem.statement[0] in prompt
    assert all(part.text in prompt for part in problem.parts)
    assert "196,608" not in prompt
    assert book.assistant(lang, "5.6").blocks[-1].source == prompt


@pytest.fixture
def read(capsys):
    def read(*arguments, status=0):
        assert run(["book", *arguments]) == status
        return "".join(capsys.readouterr())

    return read


@pytest.mark.parametrize(
    ("page", "answer"), [("2.3", "0.4170"), ("2", "0.4170"), ("2.1", "✓"), ("timed", "65,536"), ("quiz", "✓")]
)
def test_solutions_are_hidden_until_asked_for(read, page, answer):
    assert answer not in read(page)
    assert answer in read(page, "--solution")


def test_one_part_shows_no_other(read):
    text = read("২.৩খ", "-s", "--lang", "bn")
    assert "2.3170" in text
    assert "0.5137" not in text
    assert "`z`" in read("2.3z", status=2)


def test_the_contents_a_term_and_the_code(read):
    assert "10.4" in read()
    assert "raw score" in read("Logits")
    assert "stored" in read("kv", "cache")
    assert read("3", "--format", "python").startswith("import numpy")
    assert "`--format python`" in read("glossary", "--format", "python", status=2)
