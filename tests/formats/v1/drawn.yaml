stages: [Exam, Resit, {name: Prize, outcomes: [book, pen, cup]}]
tree:
  passed: 0.7
  failed:
    p: rest
    then:
      scraped through: {p: 0.6, then: {book: 1/2, pen: rest}}
      failed again: 0.3
      (none): rest
questions:
  - P(scraped through)
  - P(Resit = (none))
  - P(book)
  - P(cup)
