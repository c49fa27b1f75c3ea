"""Runs a script, and prints its CPU time less that of its imports, lazy ones included."""

import builtins
import importlib
import sys
import time
from pathlib import Path

spent = 0.0
depth = 0


def timed(importer):
    def importing(*arguments, **keywords):
        global spent, depth
        start, depth = time.process_time(), depth + 1
        try:
            return importer(*arguments, **keywords)
        finally:
            depth -= 1
            spent += 0 if depth else time.process_time() - start

    return importing


builtins.__import__, importlib.import_module = timed(builtins.__import__), timed(importlib.import_module)
del sys.argv[0]
script = compile(Path(sys.argv[0]).read_bytes(), sys.argv[0], "exec")
start = time.process_time()
try:
    exec(script, {"__name__": "__main__"})
finally:
    print(time.process_time() - start - spent)
