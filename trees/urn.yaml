title: Two socks in the dark
text: A drawer holds 4 grey socks and 6 white ones. You take two without looking.
stages:
  - name: Sock
    urn: {grey: 4, white: 6}
    repeat: 2
    replace: false
questions:
  - ask: P(same(Sock))
    text: How likely is a matching pair?
    answer: 7/15
  - ask: P(count(grey) = 1)
    text: How likely is exactly one grey sock?
    answer: 8/15
  - ask: P(Sock[1] = grey | Sock[2] = grey)
    text: The second sock is grey. How likely is it that the first was?
    answer: 1/3
figures:
  urn: {}
  urn-blank: {blank: all, theme: print}
  urn-notation: {notation: true, theme: dark}
