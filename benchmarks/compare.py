"""probtree against its peers: `python benchmarks/compare.py [WORD…]`.

The peers go into an environment of their own, benchmarks/.venv. `dot` and cegpy need a system Graphviz.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

from measure import PROBTREE, cost, heading, is_chosen, past_imports, row, side_by_side

HERE = Path(__file__).parent
MUTATION = HERE.parent / "trees" / "mutation.yaml"
PEERS = HERE / ".venv" / "bin" / "python"
FLOATS = 1e-9  # how far, in proportion, an answer in floats may be from the exact one


def install_peers():
    requirements, stamp = HERE / "peers" / "requirements.txt", HERE / ".venv" / "installed.txt"
    if not stamp.exists() or stamp.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", HERE / ".venv"], check=True)
        subprocess.run([PEERS, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
        shutil.copy(requirements, stamp)


def peer(script, *arguments):
    return [PEERS, HERE / "peers" / f"{script}.py", *arguments]


def solve(job, *options):
    return [*PROBTREE, "solve", HERE / "jobs" / f"{job}.yaml", *options]


def script(name, *arguments):
    return [sys.executable, HERE / "jobs" / f"{name}.py", *arguments]


def ask(job, *settings):
    """As a script, which is how the peers do it."""
    return script("ask", HERE / "jobs" / f"{job}.yaml", *settings)


def answer(output):
    """From `solve --json`, or the last word of a script."""
    if not output.startswith("{"):
        return Fraction(output.split()[-1])
    result = json.loads(output)["results"][0]
    return Fraction(result.get("simulated") or result["exact"])


def chain_for_dot(path, days):
    """The tree in the form that `dot` draws fastest: straight lines, and the numbers inside the nodes."""
    lines = ['digraph { rankdir=LR; splines=false; node [shape=box]; n [label=""]']
    layer = [("n", 0.6, 1.0)]
    for _ in range(days):
        following = []
        for parent, wet, joint in layer:
            for name, p, next_wet in (("wet", wet, 2 / 3), ("dry", 1 - wet, 3 / 8)):
                node = parent + name[0]
                lines.append(f'{node} [label="{name} {p:.3g} ({joint * p:.3g})"]; {parent} -> {node}')
                following.append((node, next_wet, joint * p))
        layer = following
    path.write_text("\n".join([*lines, "}"]))
    return ["dot", "-Tsvg", path, "-o", path.with_suffix(".svg")]


def past_the_imports():
    """Name, our command, the peer's, and how far the answers may differ."""
    for name, job, rival in [
        ("One die of 300 sides beats another", "duel", "icepool_duel"),
        ("One die beats two others", "three-duel", "icepool_three_duel"),
        ("One sum of dice beats another", "sums-duel", "icepool_sums_duel"),
        ("A tail of the sum of 20 dice of 240 sides", "large-dice", "icepool_large_dice"),
        ("A tail of the sum of 23 days out of 365", "birthday-sum", "icepool_birthday_sum"),
        ("A tail of the sum of 300 dice", "dice", "icepool_dice"),
        ("A tail of the points in a league", "league", "icepool_league"),
        ("Variance of the range of 12 dice of 60 sides", "range", "icepool_range"),
        ("The best 12 of 60 dice of 30 sides", "best-dice", "icepool_best_dice"),
        ("Distinct faces among 30 dice of 40 sides", "faces", "icepool_faces"),
        ("Distinct faces, against a chain written by hand", "faces", "icepool_faces_chain"),
        ("A formula in two dice of 200 sides", "pair", "icepool_pair"),
        ("A die whose sides are rolled", "rolled-sides", "icepool_rolled_sides"),
        ("A run of six heads within 1,000 tosses", "run", "icepool_run"),
        ("100 draws from an urn", "urn", "icepool_urn"),
        ("2,000 days of rain", "chain", "icepool_chain"),
        ("Wet days in a year", "wet-days", "icepool_wet_days"),
        ("A lottery win within 5,200 weeks", "lottery", "icepool_lottery"),
        ("2,000 diagnoses", "diagnoses", "lea_diagnoses"),
        ("The distribution of heads in 3,000 tosses", "tosses", "lea_tosses"),
    ]:
        yield name, ask(job), peer(rival), 0
    yield "One small posterior", ask("posterior"), peer("pyagrum_mutation"), FLOATS
    for n in (150, 600):
        name = f"A hidden Markov model over {n} days"
        yield name, script("umbrellas", n), peer("pyagrum_umbrellas", n), FLOATS
    yield "A network of 8 by 8 stages", script("grid", 8), peer("pyagrum_grid", 8), FLOATS
    yield "200 orders against 200 demands", ask("newsvendor"), peer("pyagrum_newsvendor"), FLOATS
    yield "A survey before drilling", ask("drilling"), peer("pyagrum_drilling"), FLOATS
    for n in (20, 200):
        rounds = ask("keep-or-roll", f"n={n}")
        yield f"{n} rounds of keep or roll", rounds, peer("pyagrum_keep_or_roll", n), FLOATS
    runs = [sys.executable, *solve("three-draws", "--simulate", 10**6, "--seed", 1, "--json")]
    yield "A million simulated runs of three draws", runs, peer("numpy_three_draws"), 0.01


def whole_processes(scratch):
    """Likewise. Figures have no answer to compare."""
    yield "One small posterior", solve("posterior", "--json"), peer("pyagrum_mutation"), FLOATS
    yield "One small posterior, from Python", ask("posterior"), peer("pyagrum_mutation"), FLOATS
    for name, job, rival in [
        ("2,000 days of rain", "chain", "icepool_chain"),
        ("100 draws from an urn", "urn", "icepool_urn"),
        ("2,000 diagnoses", "diagnoses", "lea_diagnoses"),
    ]:
        yield name, solve(job, "--json"), peer(rival), 0
    yield "65,536 leaves reversed into networkx", script("reversal"), peer("lea_reversal", "graph"), 0
    yield "65,536 leaves reversed, where lea builds no graph", script("reversal"), peer("lea_reversal"), 0
    if not shutil.which("dot"):
        print("Graphviz's dot is not installed, so the figures are not compared.", file=sys.stderr)
        return
    small = [*PROBTREE, "render", MUTATION, "-o", scratch / "small.svg"]
    yield "4 leaves to SVG", small, peer("cegpy_mutation", scratch / "cegpy.svg"), None
    large = [
        *PROBTREE,
        "render",
        HERE / "jobs" / "chain.yaml",
        "--set",
        "days=12",
        "-o",
        scratch / "large.svg",
    ]
    dot = chain_for_dot(scratch / "dot.gv", 12)
    yield "4,096 leaves to SVG", large, dot, None
    yield "4,096 leaves to SVG, `--engine builtin`", [*large, "--engine", "builtin"], dot, None


def long_answers():
    """Short files whose exact answers have thousands of digits."""
    yield "A lottery win within 5,200 weeks", solve("lottery")
    yield "A win of 1 in 1,000 within 5,000 weeks", solve("lottery", "--set", "p=0.001", "--set", "n=5000")
    yield "The median wait for a lottery win", solve("lottery", "median(count(Week))")
    yield "A tail of the sum of 23 days out of 365", solve("birthday-sum")
    yield "The distribution of heads in 3,000 tosses", solve("tosses")
    yield "The distribution of heads in 10,000 tosses", solve("tosses", "--set", "n=10000")


def compare(title, jobs, measure, words):
    heading(title, "Peer", "probtree", "The peer", "Times as fast")
    for name, command, rival, tolerance in jobs:
        if is_chosen(name, words):
            ours, theirs = side_by_side(command, rival, measure=measure)
            if tolerance is not None and abs(answer(ours.output) / answer(theirs.output) - 1) > tolerance:
                sys.exit(f"{name}: the answers differ")
            tool = Path(rival[1]).stem.partition("_")[0] if rival[0] == PEERS else rival[0]
            ratio = float(f"{theirs.seconds / ours.seconds:.2g}")
            row(name, tool.replace("agrum", "Agrum"), milliseconds(ours), milliseconds(theirs), f"{ratio:,g}")


def milliseconds(run):
    return f"{1000 * run.seconds:,.{int(run.seconds < 0.01)}f} ms"


def main(words):
    sys.set_int_max_str_digits(0)
    install_peers()
    compare("Past the imports", past_the_imports(), past_imports, words)
    with tempfile.TemporaryDirectory() as scratch:
        compare("Whole process", whole_processes(Path(scratch)), cost, words)
    heading("`probtree solve`", "Whole process")
    for name, command in long_answers():
        if is_chosen(name, words):
            row(name, milliseconds(*side_by_side(command, budget=1)))


if __name__ == "__main__":
    main(sys.argv[1:])
