TITLE: “Names: as typed”
Stages:
  – Name: Word
    Branches: [yes, No, 01, null]
  – &allele {name: Mother, branches: [A, a]}
  – {<<: *allele, name: Father}
  – name: Weather
    GIVEN:
      Word = yes: &wet {rain: 30%, not rain: REST}
      Word = No: *wet
      Otherwise:
        - rain: 0.5
        - ¬rain: 0.5
Questions:
  - P(Word = 01)
  - P(Mother = a, Father = a)
  - P(not rain)
