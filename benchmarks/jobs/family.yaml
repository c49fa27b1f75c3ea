let: {n: 3}
stages:
  - repeat: n
    stages:
      - {name: Sex, branches: [boy, girl]}
      - {name: Day, branches: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]}
questions:
  - P(all(boy) | any(boy and Tue))
  - E(count(girl and Sun))
