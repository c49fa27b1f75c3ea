"""CPU time and peak memory of whole processes. Needs a POSIX system."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROBTREE = [str(Path(sys.executable).with_name("probtree"))]
# Installed packages come with bytecode, so a checkout must be allowed to write its own.
ENVIRONMENT = {
    k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
} | {"OPENBLAS_NUM_THREADS": "1"}  # numpy's idle threads would count as CPU time


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def cost(command, statuses=(0,)):
    """User and system time, with that of any process that the command starts."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [str(part) for part in command], stdout=output, stderr=output, env=ENVIRONMENT
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if process.returncode not in statuses:
        sys.exit(f"{command} failed:\n{text[-2000:]}")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit, text)


def past_imports(command, statuses=(0,)):
    """The cost of `python SCRIPT…`, less its time to start and to import."""
    python, *script = command
    whole = cost([python, Path(__file__).with_name("past_imports.py"), *script], statuses)
    output, _, seconds = whole.output.rstrip().rpartition("\n")
    return Cost(float(seconds), whole.megabytes, output)


def side_by_side(*commands, statuses=(0,), budget=5, measure=cost):
    """Each command's best of 2 to 40 runs. They take turns, so that a busy moment hits all alike."""
    runs = [[] for _ in commands]
    deadline = time.monotonic() + budget
    while len(runs[0]) < 2 or (len(runs[0]) < 40 and time.monotonic() < deadline):
        for own, command in zip(runs, commands, strict=True):
            own.append(measure(command, statuses))
    return [min(own) for own in runs]


def is_chosen(name, words):
    return not words or any(word.lower() in name.lower() for word in words)


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def write_csv(name, header, rows):
    with open(name, "w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(header)
        writer.writerows(rows)
