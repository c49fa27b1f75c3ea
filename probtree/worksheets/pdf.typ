// A worksheet or its key. Whatever only the key shows is placed inside a box of fixed size, so nothing moves.
// typst hashes a function's arguments and all that a closure names, so the small parts never name a whole sheet.
#let (sheets, tables, ..data) = json(bytes(sys.inputs.data))
#let words = data.words
#let ink = rgb(data.colour)
#let grey = luma(70)
#let rule = 0.6pt + black
#let indent = 0.75cm
#let (row-gap, gutter, longest-aligned) = (3.2pt, 0.45cm, 4cm) // of a working
#let answer-height = data.answer-height * 1pt
#let pitch = data.line * 1pt
#let margin = data.page.margin * 1pt

#set document(title: data.name, date: none)
#set text(font: ("Liberation Sans", "DejaVu Sans"), size: if data.compact { 10pt } else { 10.5pt }, top-edge: 0.78em, bottom-edge: -0.22em)
#set text(lang: data.language, hyphenate: false, ligatures: false)
#set par(leading: 0.36em, spacing: 0.8em)
#set page(
  width: data.page.width * 1pt,
  height: data.page.height * 1pt,
  margin: (rest: margin, bottom: data.page.foot * 1pt),
)
#show heading: set block(above: 0pt, below: if data.compact { 0.5em } else { 0.75em })
#show heading: set text(size: if data.compact { 11pt } else { 12.5pt })

#show "∩": set text(font: "DejaVu Sans") // as large as ∪, which only this font has

#let run((body, italic, script, bar)) = {
  if italic { body = emph(body) }
  if bar and script != "" { body = overline(offset: -0.85em, evade: false, body) }
  if script == "" { body } else { (if script == "sub" { sub } else { super })(typographic: false, body) }
}

// A bar that starts on the line runs straight on over any subscripts.
#let runs(parts) = {
  let barred = ()
  for part in (..parts, ("", false, "", false)) {
    if part.last() and (barred != () or part.at(2) == "") {
      barred.push((..part.slice(0, 3), false))
      continue
    }
    if barred != () { context box(stroke: (top: 0.06em + text.fill), outset: (top: 0.07em), barred.map(run).join()) }
    barred = ()
    run(part)
  }
}

#let paragraphs(parts) = for part in parts { par(runs(part)) }

// The content, made smaller if it is larger than this.
#let within(body, width, height, most: 1) = {
  let size = measure(body)
  let factor = calc.min(most, width / calc.max(size.width, 1pt), height / calc.max(size.height, 1pt))
  scale(factor * 100%, reflow: true, box(width: size.width + 0.01pt, body))
}

#let foot-names(student, variant) = text(size: 8.5pt, fill: grey, {
  let names = (if data.key { text(fill: ink, weight: "bold", words.key) } else { student }, variant)
  names.filter(name => name != "").join(" · ")
})

// The working

// A quotient's parts are placed, which takes far less memory than a grid.
#let term(halves) = if halves.len() == 1 { runs(halves.first()) } else {
  let (over, under) = halves.slice(0, 2).map(runs)
  let width = calc.max(measure(over).width, measure(under).width) + if halves.last() { 1em } else { 0.3em }
  box(width: width, height: 2.56em, baseline: 50% - 0.35em, {
    place(top + center, dy: 0.14em, over)
    if halves.last() {
      for (edge, bracket) in ((left, "("), (right, ")")) { place(edge + horizon, dy: -0.03em, scale(y: 240%, bracket)) }
    } else { place(horizon, line(length: width, stroke: 0.5pt + ink)) }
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

// All of the working if it can be read at that size; else its equations alone; else it follows the key's pages.
#let working(solution, width, height, corner) = {
  let whole = rows(solution.working)
  let least = if whole.all(row => row.is-prose) { whole } else { whole.filter(row => not row.is-prose) }
  let scaled(chosen, factor) = for count in (1, 2) {
    let clear = (width: corner.width / factor, height: corner.height / factor)
    let found = split(chosen, width / factor, height / factor, clear, count)
    if found != none {
      return scale(factor * 100%, origin: top + left, place(block(width: width / factor, height: height / factor, found)))
    }
  }
  let sizes = (0.95, 0.85, 0.78)
  for chosen in (whole, least) {
    if scaled(chosen, sizes.last()) != none { return scaled(chosen, sizes.find(size => scaled(chosen, size) != none)) }
  }
  [#metadata(solution) <moved>]
  block(width: width - if height < corner.height + 12pt { corner.width } else { 0pt }, text(size: 8.5pt, emph(words.working-apart)))
}

#let moved-workings(sheet, index) = context {
  let moved = query(selector(<moved>).after(label("start" + str(index))).before(label("end" + str(index))))
  if moved != () {
    page(footer: foot-names("", sheet.variant), {
      heading(words.workings)
      for (value,) in moved.map(each => (value: each.value)) {
        block(sticky: true, above: 0.5cm, strong(runs(value.name)))
        set text(fill: ink, size: 10pt)
        context for row in rows(value.working) {
          block(above: 2 * row-gap, below: 0pt, sticky: row.is-prose, row.body)
        }
      }
    })
  }
}

// The parts of a page. Each is one block, so that its measured height is the room that it takes.

#let gap(label, width, body: none) = [#label #box(width: width, stroke: (bottom: rule), if body != none {
  place(bottom, dx: 4pt, dy: -1pt, layout(size => within(body, size.width - 6pt, 1cm)))
})]

#let head(sheet) = block(width: 100%, stroke: (bottom: 1pt + black), inset: (bottom: 0.22cm), {
  block(height: if data.compact { 0.5cm } else { 0.7cm }, below: if data.compact { 0.25cm } else { 0.35cm }, align(bottom, {
    let name = if data.key { text(fill: ink, weight: "bold", size: 13pt, words.answer-key) } else if sheet.student != "" {
      text(size: 12pt, sheet.student)
    }
    gap(words.name, 1fr, body: name)
    h(0.6cm)
    gap(words.date, 3.2cm)
    if sheet.total != "" [#h(0.6cm) #gap(words.score, 1.3cm) / #sheet.total]
  }))
  grid(
    columns: (1fr, auto), column-gutter: 0.4cm, align: horizon,
    text(size: if data.compact { 14pt } else { 16pt }, weight: "bold", runs(sheet.title)),
    if sheet.variant != "" { box(stroke: 1pt + black, radius: 2pt, inset: (x: 5pt), outset: (y: 3pt), strong(sheet.variant)) },
  )
})

// Each sheet counts its own pages, between two marks.
#let mark(name, index) = [#metadata(none) #label(name + str(index))]
#let foot(student, variant, index) = {
  let (start, end) = ("start", "end").map(name => locate(label(name + str(index))).page())
  let (number, count) = (here().page(), end).map(page => str(page - start + 1))
  set text(size: 8.5pt, fill: grey)
  foot-names(student, variant)
  h(1fr)
  words.page.replace("{number}", number).replace("{count}", count)
}

#let worth(points) = if points != () { box(inset: (left: 0.3cm, top: 1pt), text(size: 9pt, fill: grey, runs(points))) }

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

#let picture(figure, factor) = {
  let (width, height, trim) = (figure.width, figure.height, figure.trim).map(size => size * factor * 1pt)
  block(breakable: false, width: 100%, {
    if figure.prompt != () { block(below: if data.compact { 0.1cm } else { 0.3cm }, grid(columns: (1fr, auto), emph(runs(figure.prompt)), worth(figure.points))) }
    align(center, block(width: width, height: height, place(top + left, dx: -trim, dy: -trim, box(
      width: width + 2 * trim, height: height + 2 * trim,
      image(bytes(figure.svg), format: "svg", width: 100%, height: 100%, fit: "contain", alt: figure.alt),
    ))))
  })
}

// The key's answer, wrapped and made smaller until it fits.
#let fitted-answer(task, width, height) = context if task.solution != none {
  set text(fill: ink)
  let body = side(task.solution.answer)
  let size = measure(body)
  let crowding = calc.sqrt(1.5 * (size.width / width) * (size.height / height))
  let may-wrap = size.width > 1.4 * width
  within(if may-wrap { block(width: width * calc.max(1, crowding), body) } else { body }, width, height)
}

#let ruled(task, width) = block(width: width, height: task.room * 1pt, {
  for row in range(1, int(calc.round(task.room * 1pt / pitch)) + 1) {
    place(dy: row * pitch, line(length: width, stroke: (paint: luma(120), thickness: 0.5pt, dash: "dotted")))
  }
  if task.room > 0 {
    set par(leading: pitch - 1em)
    place(dy: pitch - 1.15em, context if task.solution != none {
      let body = block(width: width, text(fill: ink, side(task.solution.answer)))
      let room = task.room * 1pt - pitch + 1.15em.to-absolute()
      if measure(body).height <= room { body } else {
        set par(leading: 0.36em)
        move(dy: -pitch / 2, fitted-answer(task, width, room + pitch / 2))
      }
    })
  }
})

// `room` is the height for the working, beside that of the answer's box.
#let boxed(task, room, width) = {
  let (height, pad) = (room + answer-height + 0.2cm, if data.compact { 0.12cm } else { 0.2cm })
  let own = calc.min(task.width * 1pt * if data.compact { 0.65 } else { 1 }, width - 2cm)
  let name = if not data.compact { text(size: 9pt, words.answer) }
  block(width: width, height: height, stroke: 0.5pt + luma(120), radius: 3pt, {
    if task.solution != none and room > 0pt {
      set text(fill: ink, size: 10pt)
      place(dx: pad, dy: pad, context {
        let corner = (width: own + measure(name).width + 0.3cm, height: answer-height + 2pt)
        working(task.solution, width - 2 * pad, height - 2 * pad, corner)
      })
    }
    place(bottom + right, dx: -0.1cm, dy: -0.1cm, grid(
      columns: 2, align: horizon, column-gutter: 0.2cm, name,
      box(width: own, height: answer-height, stroke: 1pt + black, radius: 2pt, {
        place(center + horizon, strong(fitted-answer(task, own - 6pt, answer-height - 3pt)))
      }),
    ))
  })
}

#let question(task, room, across) = block(width: 100%, {
  let columns = (task.numbered, task.letter != "").map(has => if has { indent } else { 0pt })
  let number = strong(task.number)
  if task.lead != () {
    block(sticky: true, below: 0.25cm, grid(columns: (columns.first(), 1fr), number, paragraphs(task.lead)))
    number = none
  }
  block(sticky: true, grid(columns: (..columns, 1fr, auto), number, strong(task.letter), paragraphs(task.text), worth(task.points)))
  let width = across - columns.sum()
  block(above: if task.width == 0 { 0pt } else { 0.15cm }, breakable: false, inset: (left: columns.sum()), {
    if task.width == 0 { ruled(task, width) } else { boxed(task, if task.fixed { task.room * 1pt } else { room }, width) }
  })
})

// Pages. An exercise starts a page unless all of it fits on the last; its rooms shrink or grow to fill its pages.

#let between = if data.compact { 0.25cm } else { 0.42cm }
#let factors = if data.compact { (1, 0.7, 0.4) } else { (1.2, 1.1, 1, 0.9, 0.8, 0.7) } // of a room's usual height
#let (joining-factor, largest-factor) = if data.compact { (0.4, 2.5) } else { (0.9, 1.6) }
#let narrowest = 6.5cm // of the questions beside a figure

#let across(sideways) = (if sideways { data.page.height } else { data.page.width }) * 1pt - 2 * margin
#let down(sideways) = (if sideways { data.page.width } else { data.page.height } - data.page.foot) * 1pt - margin - 1pt

// `draw` takes the factor of the part's rooms. The part is at least `least` high.
#let part(draw, width, room: 0pt, least: 0pt) = (
  draw: draw, room: room, least: least + between, height: measure(draw(0), width: width).height + between,
)
#let used(parts, factor) = parts.map(each => calc.max(each.least, each.height + each.room * factor)).sum(default: 0pt) - between
#let set-out(parts, factor) = for each in parts { block(above: between, below: between, (each.draw)(factor)) }

#let asked(task, width) = part(
  factor => question(task, task.room * factor * 1pt, width), width,
  room: if task.fixed { 0pt } else { task.room * 1pt },
)

#let continued(note) = if note == () { () } else {
  (part(_ => block(text(size: 9pt, fill: grey, runs(note))), across(false)),)
}

// The pages with these questions added.
#let flowed(pages, exercise, tasks, factor) = {
  for task in tasks {
    let (sideways, parts) = pages.last()
    if used((..parts, asked(task, across(sideways))), factor) > down(sideways) {
      pages.push((sideways: false, parts: continued(exercise.continued)))
    }
    let added = asked(task, across(pages.last().sideways))
    pages.last().parts.push(added)
  }
  pages
}

// A narrow figure with the first questions beside it, and the number of those.
#let beside(exercise, space) = {
  let left = calc.max(exercise.figure.width * 1pt, 5cm)
  let right = across(false) - left - 0.6cm
  if right < narrowest or exercise.figure.sideways { return none }
  let drawn = picture(exercise.figure, 1)
  let (least, parts) = (measure(drawn, width: left).height, ())
  for task in exercise.tasks {
    let more = (..parts, asked(task, right))
    if used(parts, 1) > least + 2cm or used(more, 1) > space { break }
    parts = more
  }
  if least > space or parts == () { return none }
  let rooms = parts.map(each => each.room).sum()
  let filling = calc.min(6, (least - used(parts, 0)) / calc.max(rooms, 1pt)) // the factor that fills the figure's height
  let both = (
    draw: factor => grid(columns: (left, right), column-gutter: 0.6cm, drawn, set-out(parts, calc.max(factor, filling))),
    room: rooms, least: least + between, height: used(parts, 0) + between,
  )
  (both, parts.len())
}

// The pages of an exercise. A figure that does not fit under its wording gets the second page to itself.
#let laid-out(exercise, above) = {
  let (figure, tasks) = (exercise.figure, exercise.tasks)
  let opening(sideways) = (sideways: sideways, parts: (above, wording(exercise))
    .map(body => part(_ => body, across(sideways))).filter(each => each.height > between))
  let (first, apart) = (opening(figure != none and figure.sideways), none)
  let pair = if data.compact and figure != none { beside(exercise, down(false) - used(first.parts, 1) - between) }
  if pair != none {
    first.parts.push(pair.first())
    tasks = tasks.slice(pair.last())
  } else if figure != none {
    let drawn(factor) = part(_ => picture(figure, factor), across(figure.sideways))
    let shrunk(parts, factor) = calc.min(1, 1 - (used(parts, factor) - down(figure.sideways)) / (figure.height * 1pt))
    // A little smaller, if that keeps the whole exercise on one page.
    let whole = shrunk((..first.parts, drawn(1), ..tasks.map(task => asked(task, across(figure.sideways)))), factors.last())
    let factor = if whole >= calc.max(0.85, figure.least) { whole - 0.001 } else { shrunk((..first.parts, drawn(1)), 1) }
    if factor >= figure.least { first.parts.push(drawn(factor)) } else {
      apart = (sideways: figure.sideways, parts: (drawn(1),))
      first = opening(false)
      first.parts.push(part(_ => block(emph(words.figure-apart)), across(false)))
    }
  }
  let trials = factors.map(factor => flowed((first,), exercise, tasks, factor))
  let pages = trials.find(trial => trial.len() == trials.last().len())
  if apart != none { pages.insert(1, apart) }
  pages
}

#let divider = block(height: if data.compact { 0.1pt } else { 0.1cm }, if data.compact { line(length: 100%, stroke: 0.5pt + luma(120)) })

#if tables != () {
  page(footer: context foot("", "", -1), {
    mark("start", -1)
    block(below: 0.5cm, text(size: 16pt, weight: "bold", runs(data.title)))
    for each in tables {
      let (header, ..rows) = each.rows
      if each.heading != () { heading(runs(each.heading)) }
      set text(size: 9.5pt)
      block(below: 0.7cm, table(
        columns: header.len(), stroke: none, inset: (x: 0.7em, y: 0.4em), align: left + horizon,
        fill: (_, row) => if calc.odd(row) { luma(240) },
        table.header(..header.map(cell => strong(runs(cell))), table.hline(stroke: rule)),
        ..rows.map(row => row.enumerate().map(((column, cell)) => {
          if column < each.first-answer { runs(cell) } else { text(fill: ink, runs(cell)) }
        })).flatten(),
      ))
    }
    mark("end", -1)
  })
}

#for (index, sheet) in sheets.enumerate() { context {
  let (pages, (student, variant)) = ((), sheet)
  for exercise in sheet.exercises {
    let own = laid-out(exercise, if pages == () { head(sheet) })
    if pages != () and own.len() == 1 and not (own.first().sideways or pages.last().sideways) {
      let joined = (..pages.last().parts, part(_ => divider, across(false)), ..own.first().parts)
      if used(joined, joining-factor) <= down(false) {
        pages.last().parts = joined
        continue
      }
    }
    pages += own
  }
  for (number, (sideways, parts)) in pages.enumerate() {
    let factor = largest-factor
    while factor > factors.last() and used(parts, factor) > down(sideways) { factor = calc.max(factors.last(), factor - 0.05) }
    page(flipped: sideways, footer: context foot(student, variant, index), {
      if number == 0 { mark("start", index) }
      set-out(parts, factor)
      if number == pages.len() - 1 { mark("end", index) }
    })
  }
}; if data.key { moved-workings(sheet, index) } }
