title: Does tutoring help?
text: >
  Half of a class are struggling. 80% of those see a tutor, and 20% of the others do. With a tutor, 50% of struggling
  pupils and 90% of confident ones pass. Without one, 30% and 80% pass.
stages:
  - {name: Pupil, branches: {struggling: 0.5, confident: 0.5}}
  - name: Help
    given:
      struggling: {tutored: 0.8, alone: rest}
      confident: {tutored: 0.2, alone: rest}
  - name: Exam
    given:
      struggling, tutored: {pass: 0.5, fail: rest}
      struggling, alone: {pass: 0.3, fail: rest}
      confident, tutored: {pass: 0.9, fail: rest}
      confident, alone: {pass: 0.8, fail: rest}
questions:
  - {ask: P(pass | tutored), text: "What share of tutored pupils pass?", answer: 0.58}
  - {ask: P(pass | alone), text: "What share of the others pass?", answer: 0.7}
  - {ask: P(pass | do(tutored)), text: "What share would pass if all had a tutor?", answer: 0.7}
  - {ask: P(pass | do(alone)), text: "What share would pass if none had?", answer: 0.55}
figures:
  simpson-seen: {highlight: P(pass | tutored)}
  simpson-set: {highlight: P(pass | do(tutored))}
