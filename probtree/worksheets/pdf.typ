// A worksheet or its key. Whatever only the key shows is placed inside a box of fixed size, so nothing moves.
#let data = json(bytes(sys.inputs.data))
#let words = data.words
#let ink = rgb(data.colour)
#let grey = luma(70)
#let rule = 0.6pt + black
#let indent = 0.75cm
#let (row-gap, gutter, longest-aligned) = (3.2pt, 0.45cm, 4cm) // of a working
#let answer-height = 0.85cm
#let margin = data.page.margin * 1pt

#set document(title: data.name, date: none)
#set text(font: ("Liberation Sans", "DejaVu Sans"), size: 10.5pt, top-edge: 0.78em, bottom-edge: -0.22em)
#set text(hyphenate: false, ligatures: false)
#set par(leading: 0.36em, spacing: 0.8em)
#set page(
  width: data.page.width * 1pt,
  height: data.page.height * 1pt,
  margin: (rest: margin, bottom: data.page.foot * 1pt),
  footer: context {
    set text(size: 8.5pt, fill: grey)
    if data.key { place(text(fill: ink, weight: "bold", words.key)) }
    let (number, count) = (counter(page).get(), counter(page).final()).map(pages => str(pages.first()))
    align(right, words.page.replace("{number}", number).replace("{count}", count))
  },
)
#show heading: set block(above: 0pt, below: 0.75em)
#show heading: set text(size: 12.5pt)

#let runs(parts) = for (body, italic, script, bar) in parts {
  if italic { body = emph(body) }
  if bar { body = overline(body) }
  if script == "" { body } else { (if script == "sub" { sub } else { super })(typographic: false, body) }
}

#let paragraphs(parts) = for part in parts { par(runs(part)) }

// The content, made smaller if it is larger than this.
#let within(body, width, height) = {
  let size = measure(body)
  let factor = calc.min(1, width / calc.max(size.width, 1pt), height / calc.max(size.height, 1pt))
  scale(factor * 100%, reflow: true, box(width: size.width + 0.01pt, body))
}

// The working

// A quotient's parts are placed, which takes far less memory than a grid.
#let term(halves) = if halves.len() == 1 { runs(halves.first()) } else {
  let (over, under) = halves.map(runs)
  let width = calc.max(measure(over).width, measure(under).width) + 0.3em
  box(width: width, height: 2.56em, baseline: 50% - 0.35em, {
    place(top + center, dy: 0.14em, over)
    place(horizon, line(length: width, stroke: 0.5pt + ink))
    place(bottom + center, dy: -0.1em, under)
  })
}

#let side(part) = {
  if part.relation != "" { part.relation + "\u{a0}" }
  part.terms.map(term).join()
}

// A row for each paragraph and each equation, with its size on one line and the least width that it can wrap to.
#let rows(blocks) = blocks.map(part => {
  let row(body, least: 0pt) = (body: body, size: measure(body), least: least, is-prose: "prose" in part)
  if "prose" in part { return row(text(fill: grey, runs(part.prose))) }
  let lefts = part.equations.map(sides => measure(side(sides.first())).width)
  let left = calc.max(0pt, ..lefts.filter(own => own <= longest-aligned))
  part.equations.zip(lefts).map(((sides, own)) => {
    let (start, ..rest) = sides.map(side)
    if own <= left { start += h(left - own) }
    let widths = rest.map(body => measure(body).width)
    let is-whole = sides.slice(1).zip(widths).map(((each, width)) => {
      width <= longest-aligned or each.terms.any(halves => halves.len() > 1)
    })
    let widest = calc.max(0pt, ..widths.zip(is-whole).map(((width, whole)) => if whole { width } else { 0pt }))
    let hang = if own <= left and left + widest <= 2 * longest-aligned { left + 2.8pt } else { 15pt }
    let pieces = rest.zip(is-whole).map(((body, whole)) => if whole { box(body) } else { body })
    row(pad(left: 8pt, par(hanging-indent: hang, (start, ..pieces).join(" "))), least: 9pt + hang + widest)
  })
}).flatten()

#let stacked(rows, width) = block(width: width, stack(spacing: row-gap, ..rows.map(row => row.body)))

// The rows in `count` columns, clear of the corner. None if they overflow.
#let split(rows, width, height, corner, count) = {
  if rows.map(row => row.size.height + row-gap).sum(default: 0pt) > count * (height + row-gap) { return none }
  let each = (width - (count - 1) * gutter) / count
  if rows.any(row => row.least > each) { return none }
  let sizes = rows.map(row => if row.size.width <= each { row.size } else { measure(row.body, width: each) })
  let (columns, filled) = (((),), 0pt)
  for (index, row) in rows.enumerate() {
    // A paragraph stays with the equation that it leads to.
    let is-lead = row.is-prose and index + 1 < rows.len() and not rows.at(index + 1).is-prose
    let group = sizes.slice(index, count: if is-lead { 2 } else { 1 })
    let needed = group.map(size => size.height + row-gap).sum() - row-gap
    let floor(column) = {
      let right = column * (each + gutter) + calc.max(..group.map(size => size.width))
      height - if right > width - corner.width { corner.height } else { 0pt }
    }
    if filled + needed > floor(columns.len() - 1) {
      if columns.len() == count or needed > floor(columns.len()) { return none }
      columns.push(())
      filled = 0pt
    }
    columns.last().push(row)
    filled += sizes.at(index).height + row-gap
  }
  stack(dir: ltr, spacing: gutter, ..columns.map(column => stacked(column, each)))
}

// All of the working if it can be read at that size; else its equations alone, as small as they need to be.
#let working(blocks, width, height, corner) = {
  let whole = rows(blocks)
  let least = if whole.all(row => row.is-prose) { whole } else { whole.filter(row => not row.is-prose) }
  for (chosen, factors) in ((whole, (0.95, 0.85, 0.78, 0.7)), (least, (0.9, 0.8, 0.7, 0.6))) {
    for factor in factors {
      for count in (1, 2) {
        let clear = (width: corner.width / factor, height: corner.height / factor)
        let found = split(chosen, width / factor, height / factor, clear, count)
        if found != none {
          return scale(factor * 100%, origin: top + left, place(block(width: width / factor, height: height / factor, found)))
        }
      }
    }
  }
  within(stacked(least, calc.max(1.7 * width, ..least.map(row => row.least))), width, height - corner.height)
}

// The parts of a page. Each is one block, so that its measured height is the room that it takes.

#let gap(label, width) = [#label #box(width: width, stroke: (bottom: rule))]

#let head = block(width: 100%, stroke: (bottom: 1pt + black), inset: (bottom: 0.22cm), {
  block(height: 0.7cm, below: 0.35cm, align(bottom, {
    if data.key { place(bottom, dx: 1.3cm, dy: -2pt, text(fill: ink, weight: "bold", size: 13pt, words.answer-key)) }
    gap(words.name, 1fr)
    h(0.6cm)
    gap(words.date, 3.2cm)
    if data.total != "" [#h(0.6cm) #gap(words.score, 1.3cm) / #data.total]
  }))
  text(size: 16pt, weight: "bold", runs(data.title))
})

#let given((name, lines, rows)) = (strong(runs(name)), {
  lines.map(runs).join(linebreak())
  if rows != () {
    block(above: 0.65em, inset: (top: -0.25em, left: -0.5em), table(
      columns: rows.first().len(), stroke: none, inset: (x: 0.5em, y: 0.25em),
      align: (column, _) => if column == 0 { left } else { center },
      table.header(..rows.first().map(runs), table.hline(stroke: rule)),
      ..rows.slice(1).map(row => row.map(runs)).flatten(),
    ))
  }
})

#let wording(exercise) = block(width: 100%, {
  if exercise.heading != () { heading(runs(exercise.heading)) }
  paragraphs(exercise.text)
  if exercise.givens != () {
    let widest = calc.max(..exercise.givens.map(each => measure(strong(runs(each.first()))).width))
    block(stroke: (left: 1.2pt + black), inset: (left: 0.3cm, y: 0.08cm), grid(
      columns: (calc.min(widest + 1pt, 4cm), 1fr), column-gutter: 0.45cm, row-gutter: 0.65em,
      ..exercise.givens.map(given).flatten(),
    ))
  }
})

#let picture(exercise, factor) = {
  let figure = exercise.figure
  let (width, height, trim) = (figure.width, figure.height, figure.trim).map(size => size * factor * 1pt)
  block(breakable: false, width: 100%, {
    if exercise.prompt != () { block(below: 0.3cm, emph(runs(exercise.prompt))) }
    align(center, block(width: width, height: height, place(top + left, dx: -trim, dy: -trim, box(
      width: width + 2 * trim, height: height + 2 * trim,
      image(bytes(figure.svg), format: "svg", width: 100%, height: 100%, fit: "contain", alt: figure.alt),
    ))))
  })
}

#let answer(task) = box(width: task.width * 1pt, height: answer-height, stroke: 1pt + black, radius: 2pt, {
  set text(fill: ink, weight: "bold")
  context if task.solution != none {
    let (body, width) = (runs(task.solution.answer), task.width * 1pt - 6pt)
    let lines = calc.ceil(calc.sqrt(measure(body).width / width / 1.5))
    let wrapped = if lines > 1 { block(width: measure(body).width / lines * 1.2, body) } else { body }
    place(center + horizon, within(wrapped, width, answer-height - 3pt))
  }
})

// `room` is the height for the working, beside that of the answer's box.
#let question(number, task, room, across) = block(width: 100%, {
  let (width, height, pad) = (across - indent, room + answer-height, 0.2cm)
  let points = box(inset: (left: 0.4cm, top: 1.2pt), text(size: 9pt, fill: grey, runs(task.points)))
  block(sticky: true, grid(columns: (indent, 1fr, auto), strong[#number.], paragraphs(task.text), points))
  block(above: 0.18cm, breakable: false, inset: (left: indent), {
    block(width: width, height: height, stroke: 0.5pt + luma(120), radius: 3pt, {
      if task.solution != none and room > 0pt {
        set text(fill: ink, size: 10pt)
        let corner = (width: task.width * 1pt + 1.5cm, height: answer-height + 2pt)
        place(dx: pad, dy: pad, context working(task.solution.working, width - 2 * pad, height - 2 * pad, corner))
      }
      place(bottom + right, dx: -0.15cm, dy: -0.15cm, grid(
        columns: 2, align: horizon, column-gutter: 0.2cm, text(size: 9pt, words.answer), answer(task),
      ))
    })
  })
})

// Pages. An exercise starts a page unless all of it fits on the last; its rooms shrink or grow to fill its pages.

#let between = 0.42cm
#let factors = (1.2, 1.1, 1, 0.9, 0.8, 0.7) // of a room's usual height
#let largest-factor = 1.6

#let across(sideways) = (if sideways { data.page.height } else { data.page.width }) * 1pt - 2 * margin
#let down(sideways) = (if sideways { data.page.width } else { data.page.height } - data.page.foot) * 1pt - margin - 1pt

// `draw` takes the height of the part's room.
#let part(draw, sideways, room: 0pt) = (
  draw: draw, room: room, height: measure(draw(0pt), width: across(sideways)).height + between,
)
#let used(parts, factor) = parts.map(each => each.height + each.room * factor).sum(default: 0pt) - between

#let continued(exercise) = if exercise.continued == () { () } else {
  (part(_ => block(text(size: 9pt, fill: grey, runs(exercise.continued))), false),)
}

// The pages with the exercise's questions added.
#let flowed(pages, exercise, factor) = {
  for (number, task) in exercise.tasks.enumerate(start: 1) {
    let asked(sideways) = part(room => question(number, task, room, across(sideways)), sideways, room: task.room * 1pt)
    let (sideways, parts) = pages.last()
    if used((..parts, asked(sideways)), factor) > down(sideways) {
      pages.push((sideways: false, parts: continued(exercise)))
    }
    let added = asked(pages.last().sideways)
    pages.last().parts.push(added)
  }
  pages
}

// The pages of an exercise. A figure that does not fit under its wording gets the second page to itself.
#let laid-out(exercise, is-first) = {
  let figure = exercise.figure
  let opening(sideways) = (sideways: sideways, parts: (
    if is-first { part(_ => head, sideways) }, part(_ => wording(exercise), sideways),
  ).filter(each => each != none and each.height > between))
  let (first, apart) = (opening(figure != none and figure.sideways), none)
  if figure != none {
    let drawn(factor) = part(_ => picture(exercise, factor), figure.sideways)
    let excess = used((..first.parts, drawn(1)), 1) - down(figure.sideways)
    let factor = calc.min(1, 1 - excess / (figure.height * 1pt))
    if factor >= figure.least { first.parts.push(drawn(factor)) } else {
      apart = (sideways: figure.sideways, parts: (drawn(1),))
      first = opening(false)
      first.parts.push(part(_ => block(emph(words.figure-apart)), false))
    }
  }
  let trials = factors.map(factor => flowed((first,), exercise, factor))
  let pages = trials.find(trial => trial.len() == trials.last().len())
  if apart != none { pages.insert(1, apart) }
  pages
}

#context {
  let pages = ()
  for exercise in data.exercises {
    let own = laid-out(exercise, pages == ())
    if pages != () and own.len() == 1 and not (own.first().sideways or pages.last().sideways) {
      let joined = (..pages.last().parts, part(_ => block(height: 0pt), false), ..own.first().parts)
      if used(joined, 0.9) <= down(false) {
        pages.last().parts = joined
        continue
      }
    }
    pages += own
  }
  for (sideways, parts) in pages {
    let rooms = calc.max(1pt, parts.map(each => each.room).sum())
    let factor = calc.clamp((down(sideways) - used(parts, 0)) / rooms, factors.last(), largest-factor)
    page(flipped: sideways, for each in parts {
      block(above: between, below: between, (each.draw)(each.room * factor))
    })
  }
}
