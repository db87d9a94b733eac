"""Papers with their keys, and marking a class. Give a factor, such as 10, to see that both stay linear."""

import resource
import sys
import tempfile
from pathlib import Path
from random import Random

from timing import KHATA, cold_seconds, report

from khata.export import manifest, tables
from khata.export.exam import set_exam
from khata.export.grading import blank_sheet
from khata.graph.printer import plain


def answers(item, random):
    """Of a class's answers, 70% are right, 15% a named mistake, 10% wrong for no known reason and 5% blank."""
    question = item.question()
    for name, ways in question.ways.items():
        luck, value = random.random(), ways.truth.value
        if luck < 0.15 and ways.mistaken:
            value = random.choice(ways.mistaken).value
        written = plain(question.forms[name].written(value, "en"))
        slipped = written.translate(str.maketrans("123456789", "234567891"))
        yield "" if luck > 0.95 else slipped if luck > 0.85 else written


def write_class(folder, students, seed):
    exam, random = set_exam(["2-5"], 8, seed=seed, copies=students), Random(0)
    heading, *rows = blank_sheet(exam)
    for n, (row, paper) in enumerate(zip(rows, exam.papers, strict=True)):
        row[0], row[3:] = str(n), [answer for item in paper.items for answer in answers(item, random)]
    (folder / "manifest.json").write_bytes(manifest.written(exam))
    (folder / "answers.csv").write_bytes(tables.as_csv([heading, *rows]))


def main(factor=1):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for seed in ("first", "second") if factor == 1 else ("first",):
            setting = ("export", "pdf", "2-5", "--copies", str(200 * factor), "--seed", seed, "-o", name, "--force")
            took = cold_seconds(*KHATA, *setting, repeats=1)
            report(f"{200 * factor} papers of 8 questions, with keys", took, target=f"{20 * factor} s")
            write_class(folder, 1000 * factor, seed)
            marking = ("grade", folder / "manifest.json", folder / "answers.csv", "--force")
            took = cold_seconds(*KHATA, *marking, repeats=2 if factor == 1 else 1)
            report(f"{1000 * factor} students graded, 30% of answers not right", took, target=f"{5 * factor} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MiB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
