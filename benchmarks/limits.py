"""How soon a job near or past a limit is answered or refused: `python benchmarks/limits.py [WORD…]`."""

import os
import resource
import shlex
import sys
import tempfile
from pathlib import Path

import yaml
from measure import PROBTREE, cost, heading, is_chosen, row

JOBS = Path(__file__).resolve().parent / "jobs" / "limits.yaml"
MOST_SECONDS = 15
MOST_BYTES = 4 * 10**9


def main(words):
    # Each command inherits these, so a job that gets past its limit cannot take the machine with it.
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    heading("Job", "Seconds", "MB", "First line")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, (scenario, command) in yaml.safe_load(JOBS.read_bytes()).items():
            if is_chosen(name, words):
                Path("job.yaml").write_text(scenario, encoding="utf-8")
                verb, *arguments = shlex.split(command)
                run = cost([*PROBTREE, verb, "job.yaml", *arguments], range(-9, 3))
                first_line = run.output.partition("\n")[0].removeprefix("job.yaml:") or "(no output)"
                row(name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", first_line[:100])


if __name__ == "__main__":
    main(sys.argv[1:])
