"""For teachers: exam papers, question banks and flashcards as files, and marks for a class's answers.

    exam.set_exam(["2-5"], count=8, copies=60)      an Exam: a different paper for each student
    manifest.written(exam), manifest.read(data)     the file that keeps it
    pdf.exam_files(exam), pdf.book(), pdf.formula_sheet()
    moodle.bank(...), anki.deck(...)
    grading.grade(exam, data)                       a Graded class

Each gives bytes, so that the command line and the teacher's page share them; `files.write` puts them on disk.
"""
