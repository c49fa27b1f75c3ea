let: {rate: 0.2}
tree:
  ill: {p: rate, then: {pos: 0.9, neg: rest}}
  well: {p: rest, then: {pos: 0.1, neg: rest}}
questions: [P(ill | pos)]
figures:
  plain:
  empty: {}
  reversed: {reverse: yes, numbers: percent, digits: 2, notation: true, derived: true, joints: false}
  ordered: {order: [Stage 2, Stage 1], direction: down, engine: builtin, decimal-comma: true}
  counted: {counts: 1000, unit: people, highlight: [P(ill | pos)], steps: true}
  styled: {theme: Dark, font_size: 20, transparent: on, title: Screening, colours: {highlight: "#d55e00"}}
  printed: {theme: print, colors: line=black, title: false, blank: joints}
  cut: {given: pos, depth: 1}
  focused: {focus: ill}
  tabled: {view: table, set: {rate: 1%}, format: [svg, txt]}
