"""Every calculation in every format, held against the programs that will read it."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

import khata
from khata.graph.printer import plain
from khata.graph.terms import Symbol
from khata.render import FORMATS, typst
from khata.render.columns import cells
from khata.render.document import Grid, Maths
from khata.render.mathml import mathml
from khata.render.reference import reference
from khata.render.tex import tex
from khata.render.views.solution import document
from khata.sheet.card import Card
from khata.sheet.page import Worked

HOSTILE = '<script>a</script> ![x](//y) $\\input{z}$ #panic() 5% a_b ^ & | ` ~ "q" \x9b31m \u202eend'


def hostile():
    return khata.solve("bleu", candidate=HOSTILE, references=[HOSTILE + " too"])


def one_of_each():
    return [calculation.solve(**calculation.sample(0, "hard")) for calculation in khata.calculations()]


def terms_of(solution):
    for entries in document(solution, "en").sections.values():
        for block in (block for entry in entries for block in entry.blocks):
            if isinstance(block, Maths):
                yield block.term
            elif isinstance(block, Grid):
                yield from (cell for row in block.rows for cell in row if not isinstance(cell, str))


def decimals(text):
    return sorted(re.findall(r"\d\.\d+", text))


def test_every_format_shows_the_same_numbers(solutions, lang):
    for solution in solutions(1):
        page = ElementTree.fromstring(solution.render("html", lang, standalone=False, pictures=False))
        shown = decimals(solution.text(lang))
        assert decimals(" ".join(page.itertext())) == shown
        assert decimals(solution.render("markdown", lang)) == shown
        assert decimals(solution.render("latex", lang, standalone=False)) == shown
        assert json.loads(solution.render("json", lang)) == solution.to_dict(lang)
        steps = [part.get("data-name") for part in page.iter("div") if "khata-step" in part.get("class")]
        blocks = [block for block in solution.page(lang).working if isinstance(block, Worked)]
        assert steps == [block.step.name for block in blocks if not block.restates]


@pytest.mark.parametrize("width", [40, 80])
def test_text_fits_a_terminal_and_loses_nothing(solutions, lang, width):
    for solution in solutions(1):
        fitted = solution.text(lang, width=width, colour=True)
        assert [line for line in fitted.splitlines() if cells(line) > width] == []
        assert decimals(fitted) == decimals(solution.text(lang))


def test_working_copied_from_a_terminal_is_not_called_wrong(solutions):
    for solution in solutions(1):
        assert khata.check(solution.text(width=80)).first_wrong is None


def test_a_long_line_breaks_at_its_equals_signs_and_a_matrix_stands_in_rows():
    lines = khata.solve("softmax-loss", logits=[[1.5, 0.5, -1], [1, 2, 3]], target=[0, 1]).text(width=80).splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith("Exps"))
    assert [line[lines[start].index("u =") :] for line in lines[start : start + 4]] == [
        "u = exp(z′)",
        "  = exp([[0, −1, −2.5], [−2, −1, 0]])",
        "  = [[     1, 0.3679, 0.0821],",
        "     [0.1353, 0.3679,      1]]    shape (2, 3)",
    ]


def test_bangla_labels_are_padded_by_their_width_on_screen():
    lines = khata.solve("softmax-loss", logits=[1, 2], target=0).text("bn").split("\n\n")[2].splitlines()
    assert len({cells(re.match(r".*?  +", line)[0]) for line in lines}) == 1
    assert cells("সম্ভাবনা") < len("সম্ভাবনা")


@pytest.mark.parametrize(
    ("symbol", "latex", "elements"),
    [
        ("m̂_1", r"\hat{m}_{1}", "msub mover mi mo mn"),
        ("ŷ", r"\hat{y}", "mover mi mo"),
        ("σ²", r"\sigma^{2}", "msup mi mn"),
        ("W_1^new", r"W_{1}^{\mathrm{new}}", "msubsup mi mn mi"),
        ("∂L/∂z", r"\frac{\partial L}{\partial z}", "mfrac mrow mi mi mrow mi mi"),
        ("z′", "z'", "mrow mi mo"),
    ],
)
def test_symbols(symbol, latex, elements):
    assert tex(Symbol(symbol)) == latex
    assert [part.tag for part in ElementTree.fromstring(mathml(Symbol(symbol))).iter()][1:] == elements.split()


def test_users_text_stays_text():
    from markdown_it import MarkdownIt

    solution = hostile()
    for format in ("text", "markdown", "latex", "html"):
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", solution.render(format))
    page = ElementTree.fromstring(solution.render("html", standalone=False))
    assert "<script>a</script>" in "".join(page.itertext())
    assert not re.search("<(script|img|a )", MarkdownIt().enable("table").render(solution.render("markdown")))
    assert r"\input" not in solution.render("latex")


@pytest.mark.parametrize(("lang_", "engine"), [("en", "pdflatex"), ("bn", "lualatex")])
def test_latex_compiles(lang_, engine, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    things = [*one_of_each()[:: 1 if lang_ == "en" else 12], hostile()]
    first, *others = [thing for thing in things if engine in thing.render("latex", lang_)]
    assert len(others) > len(things) * 0.8
    bodies = [thing.render("latex", lang_, standalone=False) for thing in others]
    source = first.render("latex", lang_).replace(r"\end{document}", "\n".join([*bodies, r"\end{document}"]))
    assert source.startswith(f"% !TEX program = {engine}")
    (tmp_path / "all.tex").write_text(source, encoding="utf-8")
    ran = subprocess.run([engine, "-interaction=nonstopmode", "all.tex"], cwd=tmp_path, capture_output=True)
    log = (tmp_path / "all.log").read_text(errors="replace")
    assert (ran.returncode, re.findall("(?m)^(?:! |Missing character).*", log)) == (0, [])


def test_typst_compiles():
    compiler = pytest.importorskip("typst")
    lines = [f"${typst.typst(term)}$" for solution in [*one_of_each(), hostile()] for term in terms_of(solution)]
    assert compiler.compile("\n\n".join([*lines, typst.sentence(HOSTILE)]).encode()).startswith(b"%PDF")


def test_a_card_has_everything_and_its_example_runs(calculation, lang):
    card = Card(calculation)
    data = json.loads(card.render("json", lang))
    assert [given["name"] for given in data["inputs"]] == list(calculation.kinds)
    assert data["mistakes"] and data["results"]
    assert all(plain(formula.maths) in card.text(lang) for formula in card.formulas)
    assert set(calculation.solve(**calculation.example)) <= {result["name"] for result in data["results"]}
    ElementTree.fromstring(card.render("html", lang, standalone=False))


@pytest.mark.parametrize("format", FORMATS)
def test_marks_reports_and_questions_hold_back_the_answer(format, lang):
    question = khata.question("kv-cache", seed=3)
    solution = khata.solve("kv-cache", layers=24, d_model=2048, tokens=4096, batch=8)
    marks = khata.mark(solution, {"bytes": "3 GiB"}).render(format, lang)
    assert "k-and-v-counted-once" in marks and "6 GiB" not in marks
    report = khata.check("2 x 24 x 2048 x 2 = 196,806").render(format, lang)
    assert "196,806" in report and not re.search("196,?608", report)
    assert question.statement(lang).title in question.render(format, lang)


def test_a_report_points_at_the_column():
    line, pointer, *_ = khata.check("ফল: 12 + 30 = 24").text().splitlines()
    assert pointer.strip() == "^^"
    assert cells(line[: line.index("24")]) == pointer.index("^")


def test_an_unknown_format_is_refused():
    with pytest.raises(khata.InputError, match="Did you mean `latex`"):
        hostile().render("latx")


def test_the_reference_is_up_to_date():
    written = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    is_current = written == reference()
    assert is_current, "run: python -m khata.render.reference > docs/reference.md"
