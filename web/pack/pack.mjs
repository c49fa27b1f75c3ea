// Runs pack.py under Pyodide, whose Python must be the one that compiles the bytecode.
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

// Bytecode without the columns of its source is a tenth smaller.
const pyodide = await loadPyodide({ args: ["-B", "-X", "no_debug_ranges", "-W", "ignore::SyntaxWarning"] });
pyodide.mountNodeFS("/checkout", fileURLToPath(new URL("../..", import.meta.url)));
pyodide.runPython("import sys; sys.path.append('/checkout/web/pack')");
pyodide.pyimport("pack")[process.argv[2]]();
