"""CPU time and peak memory of every command and its API call, in every format and view, as Markdown tables.

Run `python benchmarks/sweep.py [WORD…]`. Each job is a whole process, on a small input and on one ten times the usual size.
"""

import random
import shlex
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from features import drawing, feature_jobs
from measure import PROBTREE, cost, heading, is_chosen, row, write_csv

from probtree.render import FORMATS

SIZES = {
    # A textbook's exercise has up to 16 leaves and 5 questions, a class 30 students, a lecture 10 files.
    "small": {"causes": 2, "signs": 2, "tests": 1, "questions": 5, "files": 1, "students": 3, "data": 3},
    "large": {
        "causes": 10,
        "signs": 4,
        "tests": 2,
        "questions": 50,
        "files": 100,
        "students": 300,
        "data": 300,
    },
}
ASKED = "P(c1 | Test[1] = s1)"
TREE, ESTIMATE = "load('tree.yaml')", "load('estimate.yaml')"
QUICK = 0.35  # seconds: a job under this runs twice, and the better run counts


def jobs():
    """For each job its name, its command line, and the same in Python."""
    yield "solve", "solve tree.yaml", f"{TREE}.answers()"
    yield "solve --json", "solve tree.yaml --json", None
    for format in ("text", "markdown", "latex"):
        call = f"t = {TREE}; [t.explain(q.ask, format='{format}') for q in t.scenario.questions]"
        yield f"solve --explain, {format}", f"solve tree.yaml --explain --format {format}", call
    call = f"t = {TREE}; [t.explain(q.ask, language='fr') for q in t.scenario.questions]"
    yield "solve --explain, in French", "solve tree.yaml --explain --language fr", call
    yield "solve, estimate", "solve estimate.yaml", f"{ESTIMATE}.answers()"
    yield "reverse", "reverse tree.yaml -o out.yaml", f"{TREE}.reverse().save('out.yaml')"
    yield "check", "check tree.yaml", f"{TREE}.check_all()"
    yield "check, class", "check tree.yaml --answers class.csv -o grades.csv", f"{TREE}.grade('class.csv')"
    yield "check --tree", "check tree.yaml --tree student.yaml", f"{TREE}.check_tree('student.yaml')"
    sheet = "worksheet('tree.yaml', 'out.pdf', 'key.pdf')"
    yield "worksheet --key", "worksheet tree.yaml -o out.pdf --key key.pdf", sheet
    yield "worksheet, Word", "worksheet tree.yaml -o out.docx --key key.docx", sheet.replace("pdf", "docx")
    yield "build", "build lecture -o out --format svg", "build('lecture', 'out', formats='svg')"
    yield "import", "import rows.csv -o out.yaml", "from_data('rows.csv').save('out.yaml')"
    yield "new", "new rain", None
    for format in (each for each in FORMATS if each != "dot"):  # .dot is .gv by another name
        yield drawing(format, format)
    yield drawing("svg, builtin", "svg", engine="builtin")
    for view in ("double", "table", "icons", "area"):
        yield drawing(f"--view {view}", "svg", view=view)
    yield drawing("--view table, conditional", "svg", view="table", highlight=ASKED)
    for format in ("pdf", "tex", "pptx", "html"):
        yield drawing(f"--steps, {format}", format, steps=True, highlight=ASKED)
    for view in ("prior", "posterior", "update", "likelihood"):
        yield drawing(f"--view {view}", "svg", "estimate.yaml", view=view)


def scenario(seed, causes, signs, tests, questions=0):
    """A cause, and tests whose signs depend on it: `causes × signs ^ tests` leaves."""
    rng = random.Random(seed)

    def fork(letter, count):
        shares = [f"0.{rng.randint(1, 99 // count):02}" for _ in range(count - 1)] + ["rest"]
        return "{" + ", ".join(f"{letter}{n}: {share}" for n, share in enumerate(shares, 1)) + "}"

    lines = ["stages:", f"  - {{name: Cause, branches: {fork('c', causes)}}}"]
    lines += ["  - name: Test", f"    repeat: {tests}", "    given:"]
    lines += [f"      c{n + 1}: {fork('s', signs)}" for n in range(causes)]
    lines += ["questions:"] * bool(questions)
    for n in range(questions):
        evidence = f"Test[{n // (causes * signs) % tests + 1}] = s{n // causes % signs + 1}"
        lines += [f"  - ask: P(c{n % causes + 1} | {evidence})", "    answer: 0.25"]
    return "\n".join([*lines, ""])


def estimate(prior, likelihood, data):
    model = f"name: m\n  prior: {prior}\n  likelihood: {likelihood}\n  data: {data}"
    return f"estimate:\n  {model}\nquestions:\n  - E(m | data)\n  - interval(m, 90% | data)\n"


def write_lecture(folder, files):
    Path(folder).mkdir()
    for n in range(files):
        Path(folder, f"{n}.yaml").write_text(scenario(n, 2, 2, 1))


def write_rows(name, count):
    rng = random.Random(1)
    write_csv(name, ["Class", "Sex", "Fate"], (map(rng.choice, ("abcd", "fm", "xy")) for _ in range(count)))


def write_inputs(causes, signs, tests, questions, files, students, data):
    rng = random.Random(1)
    Path("tree.yaml").write_text(scenario(1, causes, signs, tests, questions))
    Path("student.yaml").write_text(scenario(2, causes, signs, tests))
    counts = [rng.randint(4, 19) for _ in range(data)]
    Path("estimate.yaml").write_text(estimate("gamma(shape=2, rate=0.2)", "poisson(m)", counts))
    answers = ([f"S{n}", *(f"{rng.random():.3f}" for _ in range(questions))] for n in range(students))
    write_csv("class.csv", ["Name", *range(1, questions + 1)], answers)
    write_lecture("lecture", files)
    write_rows("rows.csv", 100 * students)


def best(command):
    first = cost(command, statuses=(0, 1) if "check" in command else (0,))
    return first if first.seconds > QUICK else min(first, cost(command, statuses=(0, 1)))


def command(line):
    return best([*PROBTREE, *shlex.split(line)])


def cell(found):
    return f"{found.seconds:.2f} s, {found.megabytes:.0f} MB" if found else "–"


def sweep(words):
    sized = []
    for (size, counts), scale in zip(SIZES.items(), (1, 10), strict=True):
        Path(size).mkdir()
        with chdir(size):
            write_inputs(**counts)
            sized.append([*jobs(), *feature_jobs(scale)])
    heading("Job", "Command, small", "API, small", "Command, large", "API, large")
    for both in zip(*sized, strict=True):
        if not is_chosen(name := both[0][0], words):
            continue
        costs = []
        for size, (_, line, call) in zip(SIZES, both, strict=True):
            with chdir(size):
                costs += [line and command(line), call and best([sys.executable, "-c", python(call)])]
        row(f"`{name}`", *map(cell, costs))


def python(call):
    """Naming only the functions that the call uses, as a user would."""
    used = [name for name in ("load", "from_data", "build", "worksheet") if f"{name}(" in call]
    return f"from probtree import {', '.join(used)}; {call}"


def at_scale():
    heading("Job", "Cost")
    write_lecture("one", 1)
    write_lecture("many", 101)
    one, many = (command(f"build {folder} -o out --format svg") for folder in ("one", "many"))
    row("Each further small SVG in a `build`", f"{10 * (many.seconds - one.seconds):.1f} ms")
    for count in (100_000, 1_000_000):
        write_rows("rows.csv", count)
        row(f"`import` of {count:,} rows", cell(command("import rows.csv -o out.yaml")))
    rng, costs = random.Random(1), []
    for count in (3, 100_000):
        data = [round(rng.gauss(3, 2), 3) for _ in range(count)]
        Path("cauchy.yaml").write_text(estimate("cauchy(0, 1)", "normal(mean=m, sd=2)", data))
        costs.append(command("solve cauchy.yaml"))
    few, all = costs
    measured = f"{cell(all)}; {all.seconds - few.seconds:.2f} s more than for 3"
    row("`solve` of 100,000 observations, Cauchy prior", measured)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        sweep(sys.argv[1:])
        if not sys.argv[1:]:
            at_scale()
