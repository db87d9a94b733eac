// How khata's PDFs look. Python supplies the words and the mathematics, as calls of these functions.
// Papers and keys are black and grey, for the photocopier; the book has one colour.

#let accent = rgb("#1d4e6b")
#let grey = luma(85)
#let hairline = 0.4pt + luma(150)
#let bangla = (name: "Noto Serif Bengali", covers: regex("[\u{0964}\u{0965}\u{0980}-\u{09ff}\u{200c}\u{200d}]"))
#let maths-font = "New Computer Modern Math"

#let khata(title, lang, body) = {
  set document(title: title, date: none)
  set page(paper: "a4", margin: (x: 20mm, top: 18mm, bottom: 20mm))
  set text(font: (bangla, "Libertinus Serif", maths-font, "DejaVu Sans Mono"), size: 10.5pt, lang: lang, hyphenate: false)
  set par(leading: if lang == "bn" { 0.8em } else { 0.65em }, spacing: 0.95em)
  // A quoted vowel sign, as BPE makes, is shaped with its quotation mark, so both must come from the last font.
  show math.equation: set text(font: (bangla, maths-font, "Libertinus Serif", bangla.name))
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")  // so that tall lines never touch
  set math.mat(column-gap: 0.9em)
  show raw: set text(font: (bangla, "DejaVu Sans Mono"))
  body
}

#let quiet(body) = text(fill: grey, size: 0.9em, body)
#let aside(line, note) = [#line#h(1.2em, weak: true) #box(quiet(note))]
#let page-number(count) = context numbering(if text.lang == "bn" { "১" } else { "1" }, count)

#let run(items) = items.map(box).join([#h(1.4em, weak: true) ])
#let lines(blocks) = blocks.join(parbreak())

// Labels and what they label, so many pairs abreast.
#let labelled(abreast, ..cells) = grid(
  columns: 2 * abreast, column-gutter: (1em, 3em, 1em).slice(0, 2 * abreast - 1), row-gutter: 0.75em, align: horizon,
  ..cells,
)

#let in-a-run(..cells) = run(cells.pos().chunks(2).map(((label, given)) => [#text(fill: grey, label) #given]))

#let tabled(columns, ..cells) = table(
  columns: columns.len(), stroke: none, inset: (x: 0.55em, y: 0.42em), align: left + horizon,
  table.hline(stroke: 0.6pt),
  table.header(..columns.map(it => text(size: 0.92em, strong(it)))),
  table.hline(stroke: hairline),
  ..cells,
  table.hline(stroke: 0.6pt),
)

// A label in the margin, on the baseline of the first line. One too long for the margin stands above.
#let margin = 7.5em
#let beside(label, ..blocks) = [#h(-margin)#box(width: margin, quiet(label))#lines(blocks.pos())]
#let above(label, ..blocks) = block(sticky: true, above: 1em, pad(left: -margin, quiet(label))) + lines(blocks.pos())
#let across(..blocks) = pad(left: -margin, lines(blocks.pos()))
#let entries(..all) = pad(left: margin, { set par(spacing: 0.85em); lines(all.pos()) })

// Papers and keys

#let code-box((label, code)) = box(stroke: 0.8pt, radius: 2pt, inset: (x: 9pt, y: 7pt), align(center, stack(
  spacing: 6pt, text(size: 8.5pt, label), text(font: "DejaVu Sans Mono", size: 13pt, weight: "bold", code),
)))

#let masthead(title, below, code) = grid(
  columns: (1fr, auto), column-gutter: 2em, align: horizon,
  stack(spacing: 12pt, text(size: 17pt, weight: "bold", title), below), code-box(code),
)

#let numbered-pages(code, body) = page(
  footer: context quiet[#code#h(1fr)#page-number(counter(page).get().first())],
  { counter(page).update(1); body },
)

#let numbered((number, title, marks)) = block(sticky: true, below: 0.9em, grid(
  columns: (2em, 1fr, auto), strong(number), strong(title), marks,
))

#let question(heading, stated, parts, room) = {
  block(breakable: false, width: 100%, stroke: (top: hairline), inset: (top: 1em), {
    numbered(heading)
    pad(left: 2em, {
      stated.map(block).join()
      grid(
        columns: (auto, 1fr, 62mm, 1.6em), row-gutter: 0.6em, align: horizon,
        ..parts.map(((letter, asked, marks, height)) => (
          if letter != "" { box(width: 1.9em, letter) } else { [] },
          pad(right: 1em, asked),
          rect(width: 100%, height: 2mm + height * 7mm, stroke: 0.5pt, radius: 2pt),
          align(right, quiet[\[#marks\]]),
        )).flatten(),
      )
    })
    v(room * 4mm)
  })
  v(1fr)
}

// With `rough`, a paper has an even number of pages, so that no sheet printed on both sides holds two students'.
#let paper(title: "", code: (), terms: (), student: (), instructions: "", rough: none, ..questions) = {
  let blank(filled) = box(width: 100%, stroke: (bottom: 0.5pt), outset: (bottom: 4pt), [#filled#hide[X]])
  numbered-pages(code.last(), {
    masthead(title, terms.join(h(2em)), code)
    v(0.9em)
    grid(
      columns: (auto, 5fr, auto, 3fr), column-gutter: (0.6em, 1.6em, 0.6em), align: bottom,
      student.at(0), blank(student.at(1)), student.at(2), blank(student.at(3)),
    )
    v(0.5em)
    block(quiet(instructions))
    questions.pos().join()
  })
  if rough != none {
    set page(header: quiet(rough), footer: quiet(code.last()))
    pagebreak(weak: true, to: "odd")
  }
}

#let worked(heading, working) = block(width: 100%, above: 1.3em, {
  block(sticky: true, width: 100%, stroke: (top: hairline), inset: (top: 0.9em), numbered(heading))
  working
})

#let key(title: "", code: (), student: "", answers: (), ..solutions) = numbered-pages(code.last(), {
  set text(size: 9.5pt)
  place(hide(heading(code.last() + "  " + student)))  // a bookmark
  masthead(title, student, code)
  v(0.6em)
  table(
    columns: (auto, 1fr, auto, auto), stroke: none, inset: (x: 0.6em, y: 0.45em),
    align: (x, _) => horizon + if x == 3 { right } else { left }, fill: (_, y) => if calc.even(y) { luma(243) },
    ..answers,
  )
  solutions.pos().join()
})

// The book

#let book(title, contents, body) = {
  set par(spacing: 1.1em)
  show heading: set text(fill: accent)
  show heading.where(level: 1): it => pagebreak(weak: true) + block(above: 0pt, below: 1.2em, text(size: 20pt, it.body))
  show heading.where(level: 2): set block(above: 2em, below: 1em)
  show heading.where(level: 3): set block(above: 1.5em, below: 0.9em)
  page(align(horizon, pad(x: 12mm, bottom: 50mm, {
    text(size: 15pt, fill: grey)[খাতা · khata]
    line(length: 100%, stroke: 1.2pt + accent)
    text(size: 30pt, weight: "bold", fill: accent, title)
  })))
  set page(
    numbering: (count, ..) => page-number(count),
    footer: context quiet[#title#h(1fr)#page-number(counter(page).get().first())],
  )
  show outline.entry.where(level: 1): it => block(above: 1.2em, strong(it))
  outline(title: contents, depth: 2, indent: 1.2em)
  body
}

#let items(inset: false, ..cells) = pad(
  left: if inset { 2em } else { 0.4em }, grid(columns: 2, column-gutter: 0.7em, row-gutter: 0.8em, ..cells),
)

#let paragraph(label, body, inset: false) = if label == "" { pad(left: if inset { 2em } else { 0pt }, par(body)) } else {
  block(above: 1.2em, grid(columns: (2em, 1fr), strong(label), body))
}

#let card(title, body) = block(width: 100%, above: 1.4em, {
  if title != "" { block(sticky: true, strong(title)) }
  body
})

#let panel(title, body) = block(
  width: 100%, inset: (x: 1em, y: 0.9em), fill: rgb("#f5f8fa"), stroke: (left: 1.2pt + accent),
  text(size: 0.92em, { if title != "" { block(sticky: true, strong(title)) }; body }),
)

#let listing(source, language) = block(
  width: 100%, inset: 0.9em, fill: luma(246), radius: 2pt,
  text(size: 0.88em, raw(source.join("\n"), lang: if language != "" { language }, block: true)),
)

#let reminder(title, redo, formulas, notes, mistake) = block(breakable: false, width: 100%, above: 1.35em, {
  block(below: 0.65em)[#strong(title)#h(1fr)#quiet(redo)]
  lines((run(formulas), ..notes, quiet(mistake)))
})

#let formula-sheet(title, ..body) = page(columns: 3, margin: 11mm, {
  set text(size: 8.3pt)
  set par(spacing: 0.7em, leading: 0.6em)
  show heading.where(level: 2): it => block(
    sticky: true, width: 100%, above: 1.5em, stroke: (bottom: 0.6pt + accent), inset: (bottom: 0.45em),
    text(size: 9.5pt, fill: accent, it.body),
  )
  place(top, float: true, scope: "parent", clearance: 2.2em, text(size: 18pt, weight: "bold", fill: accent, title))
  body.pos().join()
})
