"""Each bad file gives an error with its place, its cause and, where one helps, the line as it should be."""

import pytest

import probtree


def stage(fork, more=""):
    return f"stages:\n  - name: S\n    {fork}\n{more}"


def two_stages(given, first="{a: 0.5, b: rest}"):
    keys = "".join(f"      {line}\n" for line in given.split("; "))
    return stage(f"branches: {first}", f"  - name: T\n    given:\n{keys}")


COIN = stage("branches: [h, t]")
URN = "urn: {red: 2, blue: 1}"

# text, line of the error, what the message says
FORKS = [
    (stage("branches: {a: 0.6, b: 0.7}"), 3, ["a and b", "0.6 + 0.7 = 1.3"]),
    (stage("branches: {a: 0.01, b: 0.999}"), 3, ["0.01 + 0.999 = 1.009"]),
    (stage("branches: {a: 0.333, b: 0.333, c: 0.333}"), 3, ["0.999", "1/3", "rest"]),
    (stage("branches: {a: -1, b: rest}"), 3, ["3:19", "-1", "negative"]),
    (stage("branches: {a: 60, b: rest}"), 3, ["more than 1", "60%"]),
    (stage("branches: {a: 0.7, b: 0.7, c: rest}"), 3, ["1.4", "rest"]),
    (stage("branches: {a: rest, b: rest}"), 3, ["only one"]),
    (stage("branches: {a: 1/0, b: rest}"), 3, ["divides by zero"]),
    (stage("branches: {a: 0.5^0.5, b: rest}"), 3, ["not a rational number"]),
    (stage("branches: {a: nan, b: rest}"), 3, ["unknown name 'nan'"]),
    (stage("branches: {a: 1e-10001, b: rest}"), 3, ["exponent", "10,000"]),
    (stage("branches: {a: 9^9^9, b: rest}"), 3, ["exponent"]),
    (stage("branches: {a: (9^9999)^9999, b: rest}"), 3, ["digits"]),
    (stage("branches: {a: 0.5, a: 0.5}"), 3, ["'a' appears twice"]),
    (stage("branches: [a, b, a]"), 3, ["listed twice", "weights"]),
    (stage("branches: [1..6]"), 3, ["write 1..6 without"]),
    (stage("branches: [1, 2, ..., 6]"), 3, ["'...' would be one name", "1..6"]),
    (stage("branches: [a:0.3, b:0.7]"), 3, ["{a: 0.3, b: 0.7}"]),
    (stage("branches: [red = 30%, blue = rest]"), 3, ["{red: 30%, blue: rest}"]),
    (stage("branches: {a: 2·5%, b: rest}"), 3, ["ambiguous", "2.5"]),
    (stage("branches: {a: 1 in 10.000, b: rest}"), 3, ["ambiguous", "10000 or 10"]),
    (stage("urn: {a: 1.000, b: 500}"), 3, ["ambiguous"]),
    (stage("branches: {<60: 0.5, >=60: 0.5}"), 3, ['{<60: 0.5, ">=60": 0.5}']),
    (two_stages("a: [0.3, 0.7]; b: [0.4, 0.6]"), 6, ["'outcomes'"]),
    (COIN + "payoff:\n  h, t: 5\n", 5, ["can never hold"]),
    ("tree: [always, never]\npayoff: {always: 1}", 2, ["both a keyword and an outcome"]),
    (stage("branches: 6..1"), 3, ["upwards"]),
    (stage("branches: 1..1000000000"), 3, ["100,000"]),
    (stage("branches: heads, tails"), 3, ["[heads, tails]"]),
    (stage("branches: {}"), 3, ["no branches"]),
    (stage("weights: {a: 0, b: 0}"), 3, ["all these weights are 0"]),
    (stage("weights: {a: 1, b: rest}"), 3, ["'rest' is for probabilities"]),
    (stage("weights:\n      a: 1,000\n      b: 1"), 4, ["ambiguous", "1000 or 1"]),
    (stage("urn: {a: 1.5, b: 1}"), 3, ["not a whole number"]),
    (stage("outcomes: [a, b]\n    branches: [0.5, 0.25, 0.25]"), 4, ["3 numbers", "2 outcomes"]),
    (stage("outcomes: [a, b]\n    branches: {a: 0.5, c: 0.5}"), 4, ["'c' is not among"]),
]
STAGES = [
    (stage(f"{URN}\n    repeat: 2"), 2, ["replace: true"]),
    (stage("branches: [a, b]\n    replace: true"), 4, ["has none"]),
    (stage(f"{URN}\n    repeat: 4\n    replace: false"), 3, ["runs out", "only 3"]),
    (stage(f"{URN}\n    until: count(red) = 3\n    replace: false"), 3, ["runs out"]),
    (stage(URN, f"  - name: T\n    {URN}"), 5, ["repeat: [First, Second]", "weights"]),
    (stage("branches: [a, b]\n    repeat: 0"), 4, ["1 or more"]),
    (stage("branches: [a, b]\n    repeat: 100001"), 4, ["100,000"]),
    (stage("branches: [a, b]\n    weights: {a: 1}"), 2, ["exactly one"]),
    (stage("branches: [a, b]\n    repat: 2"), 4, ["unknown key 'repat'", "'repeat'"]),
    (stage("branches: [a, b]", "  - name: S\n    branches: [c, d]"), 4, ["used twice"]),
    (stage("branches: {a: 0, b: 1}\n    until: last = a"), 2, ["may never end"]),
    (stage("branches: [a, b]\n    until: count(a) > count(b)"), 2, ["endless states"]),
    (stage("branches: [a, b]\n    until: S = a"), 4, ["last = a"]),
    (two_stages("a: [x, y]"), 4, ["no key", "S = b"]),
    (two_stages("otherwise: [x, y]; a: [x]"), 7, ["no path can select the key 'a'"]),
    (two_stages("a: [x]; b: [y]; a and b: [x]"), 8, ["no path can select"]),
    (two_stages("c: [x]; b: [y]"), 6, ["unknown name 'c'"]),
    (two_stages("x: [x]; otherwise: [y]"), 6, ["has not happened"]),
]
FILES = [
    ("", None, ["is empty"]),
    ("just words", 1, ["not a scenario"]),
    ("title: x\n", 1, ["has no tree"]),
    (COIN + "title: a\ntitle: b\n", 5, ["appears twice"]),
    (COIN + "question: [P(h)]\n", 4, ["'questions'"]),
    (COIN + "events: [A]\n", 4, ["both 'stages' and 'events'"]),
    (COIN + "questions:\n  - P(hh)\n", 5, ["5:7", "unknown name 'hh'", "did you mean 'h'"]),
    (COIN + "labels: {x: Heads}\n", 4, ["unknown name 'x'"]),
    (COIN + "figures: {one: {revers: true}}\n", 4, ["'reverse'"]),
    (COIN + "figures: {../one: {}}\n", 4, ["cannot be a file's name"]),
    (COIN + "let: {a: b, b: 1}\n", 4, ["before it has a value"]),
    (COIN + "facts: [P(h)]\n", 4, ["an equation"]),
    (COIN + "---\n" + COIN, 5, ["a second"]),
    (COIN + "title: a\x07b\n", 4, ["U+0007"]),
    (COIN + 'title: "a\\x1b"\n', 4, ["U+001B"]),
    ("tree:\n  a: {then: [x, y]}\n  b: 0.5\n", 2, ["has no 'p'"]),
    ("stages: [A, B]\ntree: [a, b]\n", 1, ["names 2 levels"]),
    ("tree: &loop {a: {p: 1, then: *loop}}\n", 1, ["anchor"]),
    ("tree: " + "[" * 5000, 1, ["1,000 levels"]),
    (
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)),
        None,
        ["20 MB"],
    ),
]
TRAPS = [
    (stage("branches: {a: 0,6, b: 0,4}"), 3, ["decimal comma", "branches: {a: 0.6, b: 0.4}"]),
    (stage("branches: {a: 0,6, b: rest}"), 3, ["decimal comma"]),
    (stage("branches: [1,5, 2,5]"), 3, ["decimal comma", "[1.5, 2.5]"]),
    (stage("branches: [1,5; 2,7]"), 3, ["decimal comma", "[1.5, 2.7]"]),
    (stage("weights: {a: 1,000, b: 5}"), 3, ["thousands", "{a: 1000, b: 5}"]),
    (stage("branches: {a:0.6, b:0.4}"), 3, ["space after", "a: 0.6"]),
    (stage("branches: {heads, tails}"), 3, ["has no value", "list"]),
    (COIN + "questions: [P(h, t)]\n", 4, ["comma", 'questions: ["P(h, t)"]']),
    (COIN + "payoff: {h, t: 5}\n", 4, ["comma", '{"h, t": 5}']),
    (COIN + "labels: {h: Heads, up, t: Tails}\n", 4, ['"Heads, up"']),
    (COIN + "payoff: {S[1] = h: 5}\n", 4, ["needs quotes", '{"S[1] = h": 5}']),
    (COIN + "questions: [P(S[1] = h)]\n", 4, ['["P(S[1] = h)"]']),
    (stage("branches: {A: 0.5, !A: 0.5}"), 3, ["tag", "not A: 0.5"]),
    (two_stages("a: [x]; !a: [y]"), 7, ["tag", "not a: [y]"]),
    (stage("branches: [a, b]\n    until: ! last = a"), 4, ["tag", "until: not last = a"]),
    (stage("branches: !!python/object:os.system {a: 1}"), 3, ["tags are not allowed"]),
    (stage("branches: {a: ?, b: rest}"), 3, ["'?'", "{a: unknown, b: rest}"]),
    (stage("branches:\n      a: ?\n      b: rest"), 4, ["'?'", "a: unknown"]),
    ("title: Bayes: a start\n" + COIN, 1, ["second ': '", 'title: "Bayes: a start"']),
    ("stages:\n\t- name: S\n", 2, ["tab"]),
    (COIN + 'labels: {h: "$\\bar{A}$"}\n', 4, ["backslash", "'$\\bar{A}$'"]),
    (COIN + 'labels: {h: "$\\neg A$"}\n', 4, ["backslash", "'$\\neg A$'"]),
    (COIN + 'labels: {h: "$\\lambda$"}\n', 4, ["backslash", "'$\\lambda$'"]),
    ("title: Exercise #3\n" + COIN, 1, ["comment", 'title: "Exercise #3"']),
    ("# Größe 雨 🙂\ntitle: Übung #3\n" + COIN, 2, ['title: "Übung #3"']),
    ("# Größe 雨 🙂\n" + COIN + 'labels: {h: "$\\beta$"}\n', 5, ["backslash"]),
    ("title: #3 again\n" + COIN, 1, ["comment", 'title: "#3 again"']),
    ("stages:\n  - name: Box #1\n    branches: [a, b]\n", 2, ['name: "Box #1"']),
    ('title: "Rain" again\n' + COIN, 1, ["quotes"]),
    ("title: 'Rain\n" + COIN, 1, ["never closed"]),
    (stage("branches: {a: 0.5, b: 0.5", "title: x\n"), 3, ["not closed"]),
    (stage("branches:\n      >5: 0.5\n      small: rest"), 4, ['">5"']),
    ("stages:\n  - name: S\n   branches: [a, b]\n", 3, ["indented"]),
]


@pytest.mark.parametrize(
    ("text", "line", "phrases"), FORKS + STAGES + FILES + TRAPS, ids=lambda value: str(value)[-50:]
)
def test_the_error_names_its_place_and_cause(text, line, phrases):
    with pytest.raises(probtree.ProbtreeError) as caught:
        probtree.loads(text)
    place = caught.value.diagnostics[0].place
    assert (place and place.line) == line, str(caught.value)
    for phrase in phrases:
        assert phrase in str(caught.value)


def test_an_error_shows_its_line_with_a_caret():
    with pytest.raises(probtree.ProbtreeError) as caught:
        probtree.loads(stage("branches: {a: -1, b: rest}"), source="x.yaml")
    assert str(caught.value).splitlines() == [
        "x.yaml:3:19: error: the probability of 'a' is -1, which is negative",
        "        branches: {a: -1, b: rest}",
        "                      ^",
    ]


def test_all_the_errors_of_a_file_come_at_once():
    text = (
        two_stages("a: {x: 2, y: rest}; bb: [x, y]", first="{a: 0.5, b: 0.6}")
        + "titel: x\nquestions: [P(z)]\n"
    )
    with pytest.raises(probtree.ProbtreeError) as caught:
        probtree.loads(text)
    assert [diagnostic.place.line for diagnostic in caught.value.diagnostics] == [3, 6, 7, 8, 9]


def test_a_scenario_over_the_size_limit_is_refused():
    with pytest.raises(probtree.ProbtreeError, match="20 MB"):
        probtree.loads(COIN + "#" * 20_000_000)
