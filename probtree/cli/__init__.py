"""The command line. Each command is a module of its own, imported only when it runs."""

from __future__ import annotations

import gc
import os
import sys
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
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so that the flush at exit is quiet
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
    gc.freeze()  # spares the last collection
    sys.exit(status)
