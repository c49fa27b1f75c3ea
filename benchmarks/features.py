"""The jobs of `sweep.py` that time one feature each, at a usual size `n` and at ten times that."""

import random
import shlex
from pathlib import Path

from measure import write_csv

JOBS = Path(__file__).parent / "jobs"
TREES = Path(__file__).parent.parent / "trees"


def feature_jobs(scale):
    """For each job its name, its command line, and the same in Python. Writes their inputs in the current folder."""
    for source in (*JOBS.glob("*.yaml"), *TREES.glob("*.yaml")):
        Path(f"{source.parent.name}-{source.name}").write_bytes(source.read_bytes())
    for name, job, n in [
        ("memory", "polya", 10),
        ("rounds", "family", 5),
        ("define", "walk", 6),
        ("letters", "letters", 4),
        ("decisions", "keep-or-roll", 5),
    ]:
        file, tree = f"jobs-{job}.yaml --set n={n * scale}", f"load('jobs-{job}.yaml', {{'n': {n * scale}}})"
        yield f"solve, {name}", f"solve {file}", f"{tree}.answers()"
        workings = f"t = {tree}; [t.explain(q.ask) for q in t.scenario.questions]"
        yield f"solve --explain, {name}", f"solve {file} --explain", workings
        yield (
            f"check, {name}",
            f"check {file} -a '1. 0.3'",
            f"t = {tree}; t.check(t.scenario.questions[0].ask, '0.3')",
        )
        depth = 2 if job in ("family", "keep-or-roll") else 4
        yield (
            f"render, {name}",
            f"render {file} --depth {depth} -o out.svg",
            f"{tree}.draw(depth={depth}).save('out.svg')",
        )
    yield from what_if_jobs(scale)
    states = f"load('jobs-walk.yaml', {{'n': {6 * scale}}}).draw(view='states').save('out.svg')"
    yield (
        "render --view states",
        f"render jobs-walk.yaml --set n={6 * scale} --view states -o out.svg",
        states,
    )
    yield from class_jobs(30 * scale)


def what_if_jobs(scale):
    file, tree, asked = "trees-mutation.yaml", "load('trees-mutation.yaml')", "P(M | D)"
    vary, points, runs = "prevalence=0..10%", 100 * scale, 100_000 * scale
    sweep = f"{tree}.sweep('{asked}', '{vary}', {points})"
    yield "solve --vary", f"solve {file} '{asked}' --vary {vary} --points {points}", sweep
    yield "solve --simulate", f"solve jobs-walk.yaml --simulate {runs} --seed 1", None
    yield "sample", None, f"{tree}.sample({runs}, 1)"
    for name, options in [
        ("--vary", {"view": "curve", "highlight": asked, "vary": vary, "points": points}),
        ("--simulate", {"view": "curve", "highlight": asked, "simulate": runs, "seed": 1}),
    ]:
        yield drawing(f"--view curve {name}", "svg", file, **options)


def class_jobs(students):
    file, rng = "jobs-sweets.yaml", random.Random(1)
    for name, form in (("PDF", "pdf"), ("Word", "docx"), ("Moodle", "xml"), ("Canvas", "zip")):
        key = f"key.{form}" if form in ("pdf", "docx") else None
        line = f"worksheet {file} -o out.{form} --variants {students} {f'--key {key}' if key else ''}"
        call = f"worksheet('{file}', 'out.{form}', {key!r}, variants={students})"
        yield f"worksheet --variants, {name}", line, call
    rows = ([f"S{n}", n + 1, *(f"{rng.random():.3f}" for _ in range(3))] for n in range(students))
    write_csv("variants.csv", ["Name", "Variant", "Q1", "Q2", "Q3"], rows)
    grading = f"check {file} --answers variants.csv -o grades.csv"
    yield "check, class with variants", grading, f"load('{file}').grade('variants.csv')"


def drawing(name, format, file="tree.yaml", **options):
    call = f"load('{file}').draw(**{options}).save('out.{format}')"
    return f"render {name}", f"render {file} {flags(options)} -o out.{format}", call


def flags(options):
    return " ".join(f"--{k}" if v is True else f"--{k} {shlex.quote(str(v))}" for k, v in options.items())
