import re
import subprocess
import sys

import probtree

WITHOUT_TYPST = """
import sys
sys.modules["typst"] = None
from probtree.cli.group import run
print([run(["--help"]), *(run(["render", "a.yaml", "-o", f"a.{e}"]) for e in ("svg", "gv", "png", "pdf"))])
"""


def test_only_png_and_pdf_need_typst(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", probtree.__path__[0] + "/..")
    (tmp_path / "a.yaml").write_text("tree: [a, b]")
    done = subprocess.run([sys.executable, "-c", WITHOUT_TYPST], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.endswith("[0, 0, 0, 2, 2]\n")
    assert done.stderr.count("PNG and PDF need the package typst") == 2


def test_mermaid_finds_no_statement_in_a_label():
    labels = {"a": "direction TB", "b": "in direction  LR", "c": "style a:#1"}
    tree = probtree.from_dict({"title": "direction RL", "tree": list(labels), "labels": labels})
    source = tree.draw().to_bytes("mmd").decode()
    assert "direction#32;TB" in source
    assert not re.search(r"direction\s+(TB|LR|RL)|style.*:\S*#.*;", source)
