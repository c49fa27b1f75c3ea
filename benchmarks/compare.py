"""probtree against its peers, as whole processes: `python benchmarks/compare.py [WORD…]`.

The peers go into an environment of their own, benchmarks/.venv. `dot` and cegpy need a system Graphviz.
"""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

from measure import PROBTREE, side_by_side

HERE = Path(__file__).parent
MUTATION = HERE.parent / "trees" / "mutation.yaml"
PEERS = HERE / ".venv" / "bin" / "python"


def install_peers():
    requirements, stamp = HERE / "peers" / "requirements.txt", HERE / ".venv" / "installed.txt"
    if not stamp.exists() or stamp.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", HERE / ".venv"], check=True)
        subprocess.run([PEERS, "-m", "pip", "install", "--quiet", "-r", requirements], check=True)
        shutil.copy(requirements, stamp)


def peer(script, *arguments):
    return [PEERS, HERE / "peers" / f"{script}.py", *arguments]


def solve(job):
    return [*PROBTREE, "solve", HERE / "jobs" / f"{job}.yaml", "--json"]


def ask(job):
    """The same job as a script, which is how the peers do it."""
    script = "import sys, probtree; print(*probtree.load(sys.argv[1]).answers().values())"
    return [sys.executable, "-c", script, HERE / "jobs" / f"{job}.yaml"]


def same_fraction(ours, theirs):
    return Fraction(json.loads(ours)["results"][0]["exact"]) == Fraction(theirs.split()[-1])


def same_float(ours, theirs):
    return same_digits(json.loads(ours)["results"][0]["value"], theirs)


def same_digits(ours, theirs):
    return math.isclose(float(ours), float(theirs.split()[-1]), rel_tol=1e-12)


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


def jobs(scratch):
    """Name, our command, the peer and its command, the ratio to reach, and how the answers must agree."""
    imports = [sys.executable, "-c", "import click, yaml, fractions"]
    posterior = [*PROBTREE, "solve", MUTATION, "P(M | D)", "--json"]
    yield "Mutation file, solve", [*PROBTREE, "solve", MUTATION], "the imports alone", imports, 1 / 1.3, None
    yield "Mutation posterior", posterior, "pyAgrum", peer("pyagrum_mutation"), 2, same_float
    script = [
        sys.executable,
        "-c",
        "import sys, probtree; print(float(probtree.load(sys.argv[1]).prob('M | D')))",
        MUTATION,
    ]
    yield "Mutation posterior, from Python", script, "pyAgrum", peer("pyagrum_mutation"), 2, same_digits
    yield "2,000 days of rain", solve("chain"), "icepool", peer("icepool_chain"), 3, same_fraction
    yield "2,000 days of rain, from Python", ask("chain"), "icepool", peer("icepool_chain"), 3, str.__eq__
    yield "2,000 diagnoses", solve("diagnoses"), "lea", peer("lea_diagnoses"), 8, same_fraction
    yield "100 draws from an urn", solve("urn"), "icepool", peer("icepool_urn"), 2, same_fraction
    yield "100 draws from an urn, from Python", ask("urn"), "icepool", peer("icepool_urn"), 2, str.__eq__
    yield "Sum of 300 dice", solve("dice"), "icepool", peer("icepool_dice"), 2, same_fraction
    yield "Wet days in a year", solve("wet-days"), "icepool", peer("icepool_wet_days"), 2, same_fraction
    yield "Two dice of 300 sides compared", solve("duel"), "icepool", peer("icepool_duel"), 2, same_fraction
    reversal = [sys.executable, HERE / "jobs" / "reversal.py"]
    yield "65,536 leaves reversed", reversal, "lea", peer("lea_reversal"), 2, str.__eq__
    if not shutil.which("dot"):
        print("Graphviz's dot is not installed, so the figures are not compared.", file=sys.stderr)
        return
    small = [*PROBTREE, "render", MUTATION, "-o", scratch / "small.svg"]
    yield "Mutation tree to SVG", small, "cegpy", peer("cegpy_mutation", scratch / "cegpy.svg"), 3, None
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
    yield "4,096 leaves to SVG", large, "dot", dot, 3, None
    yield "4,096 leaves to SVG, builtin", [*large, "--engine", "builtin"], "dot", dot, 8, None


def main(words):
    sys.set_int_max_str_digits(0)
    install_peers()
    print("| Job | probtree | Peer | Times as fast | Goal |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, command, rival, rival_command, goal, agree in jobs(Path(scratch)):
            if words and not any(word.lower() in name.lower() for word in words):
                continue
            ours, theirs = side_by_side(command, rival_command)
            if agree and not agree(ours.output, theirs.output):
                sys.exit(f"{name}: the answers differ")
            ratio = theirs.seconds / ours.seconds
            costs = [f"{run.seconds:.3f} s, {run.megabytes:.0f} MB" for run in (ours, theirs)]
            verdict = f"{goal:.2g}" + ("" if ratio >= goal else ", missed")
            print(f"| {name} | {costs[0]} | {rival}: {costs[1]} | {ratio:.2f} | {verdict} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
