"""The command line. Each command is a module of its own, imported only when it runs."""

from __future__ import annotations

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module


def main() -> None:
    # Trees are millions of small objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000, 50, 100)
    try:
        status = import_module("probtree.cli.group").run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except OSError as error:  # of standard output: files report their own
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
    with suppress(OSError):
        sys.stderr.flush()
    os._exit(status)  # every file is closed; taking the interpreter apart would add a tenth to a small job
