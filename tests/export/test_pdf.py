"""The PDFs, as Poppler reads them."""

import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import typst

import khata
from khata.export import pdf
from khata.export.exam import Student, set_exam
from khata.graph.printer import plain

pytestmark = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")

WIDTH, MARGIN = 595, 50  # points


def poppler(tool, data, *options):
    to = ["-"] if tool == "pdftotext" else []
    return subprocess.run([tool, *options, "-", *to], input=data, capture_output=True, check=True).stdout.decode()


def assert_well_set(data, margin=MARGIN):
    """Nothing runs into the margin, and nothing needs a font that khata or Typst does not bring."""
    words = re.findall(r'xMax="([\d.]+)"[^>]*>([^<]*)', poppler("pdftotext", data, "-bbox"))
    assert words and not [word for right, word in words if float(right) > WIDTH - margin]
    fonts = set(re.findall(r"^[A-Z]{6}\+([A-Za-z]+)", poppler("pdffonts", data), re.MULTILINE))
    assert fonts and fonts <= {"LibertinusSerif", "NewCMMath", "DejaVuSansMono", "NotoSerifBengali"}
    return fonts


@pytest.mark.parametrize(("level", "language"), [("easy", "en"), ("medium", "bn"), ("hard", "en"), ("hard", "bn")])
def test_every_calculation_typesets(level, language):
    exam = set_exam(count=len(khata.calculations()), level=level, seed=1, lang=language)
    for data in pdf.printed_files(exam).values():
        fonts = assert_well_set(data)
        assert language == "en" or "NotoSerifBengali" in fonts


def test_the_book_and_the_formula_sheet_typeset(lang):
    assert_well_set(pdf.book(lang))
    assert_well_set(sheet := pdf.formula_sheet(lang), margin=28)
    assert re.search(r"Pages: +1\n", poppler("pdfinfo", sheet))


def test_no_glyph_is_missing(monkeypatch):
    """Typst draws a box for a missing glyph and says nothing, except when it is asked for PDF/A."""
    exam = set_exam(["bpe", "chrf", "edit-distance"], 12, "hard", seed=5, lang="bn")
    (paper,) = exam.papers
    merging = next(item for item in paper.items if item.calculation == "bpe")
    letters_apart = merging._replace(inputs={**merging.inputs, "words": {"বইটি": 3, "বলাই": 2}, "encode": "বলটি"})
    exam = exam._replace(papers=(paper._replace(items=(*paper.items, letters_apart)),))
    compiler, complaints = typst.Compiler, []

    def compiled(source, options):
        with pytest.raises(typst.TypstError) as refusal:  # it always objects that there is no date
            compiler(**options).compile(source, pdf_standards=["a-2b"])
        complaints.extend(re.findall("error: (.*)", refusal.value.diagnostic))

    monkeypatch.setattr(typst, "Compiler", lambda **it: SimpleNamespace(compile=lambda s, **_: s and compiled(s, it)))
    pdf.printed_files(exam)
    assert set(complaints) == {"PDF/A-2b error: missing document date"}


def test_the_hand_out_gives_nothing_away():
    exam = set_exam(["softmax-loss", "attention"], 2, seed="seed-to-keep", copies=3)
    files = pdf.exam_files(exam)
    assert [path for path in files if path.startswith("hand-out/")] == ["hand-out/papers.pdf"]
    data, key = files["hand-out/papers.pdf"], poppler("pdftotext", files["teacher/key.pdf"])
    everything = poppler("pdftotext", data) + poppler("pdfinfo", data, "-meta") + poppler("pdfinfo", data)
    assert exam.seed not in everything and exam.seed.encode() not in data and b"EmbeddedFile" not in data
    for paper in exam.papers:
        loss = plain(paper.items[0].question().answer("loss")).split()[0]
        assert paper.code in everything and loss in key and loss not in everything


@pytest.mark.parametrize("count", [1, 2, 3])
def test_no_sheet_holds_two_students_papers(count):
    exam = set_exam(["attention"], count, seed=1, copies=3)
    pages = poppler("pdftotext", pdf.printed_files(exam)["hand-out/papers.pdf"]).split("\f")[:-1]
    owners = [set(re.findall(r"[A-Z]{3}-[A-Z]{3}", page)) for page in pages]
    assert all(len(owner) == 1 for owner in owners) and owners[::2] == owners[1::2]


def test_names_and_titles_stay_text():
    typed = '#panic("x") $a$ *b* `c` \\ ]'
    exam = set_exam(["iou"], 1, seed=1, title=typed, roster=[Student("@1", typed)])
    for data in pdf.printed_files(exam).values():
        assert poppler("pdftotext", data).count(typed) == 2


def test_a_large_class_is_split_into_files(exam, monkeypatch):
    monkeypatch.setattr("khata.export.pdf.papers.PAPERS_IN_A_FILE", 2)
    files = pdf.printed_files(exam)
    assert list(files) == [
        "hand-out/papers-01.pdf",
        "teacher/key-01.pdf",
        "hand-out/papers-02.pdf",
        "teacher/key-02.pdf",
    ]
    assert "PBF-YRR" in poppler("pdftotext", files["teacher/key-02.pdf"])
