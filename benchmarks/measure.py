"""CPU time and peak memory of whole processes. Needs a POSIX system."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PROBTREE = [str(Path(sys.executable).with_name("probtree"))]
# Installed packages come with bytecode, so a checkout must be allowed to write its own.
ENVIRONMENT = {
    k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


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


def side_by_side(*commands, statuses=(0,), budget=10):
    """Each command's best of 3 to 40 runs. They take turns, so that a busy moment hits all alike."""
    runs = [[] for _ in commands]
    while len(runs[0]) < 3 or (
        len(runs[0]) < 40 and sum(run.seconds for own in runs for run in own) < budget
    ):
        for own, command in zip(runs, commands, strict=True):
            own.append(cost(command, statuses))
    return [min(own) for own in runs]
