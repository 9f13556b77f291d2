"""What is run from made-up awkward submissions, judged by running it."""

import json
import sys
from textwrap import dedent
from types import ModuleType

import pytest

from grader.submissions import read_work, select_program

F = "def f(): return 1\n"
STUB = 'def f():\n    """Do it."""\n    # YOUR CODE HERE\n    raise NotImplementedError()\n'
TRAP = "__import__('sys').modules['trap'].sprung"  # fails loudly if it is ever run


@pytest.fixture
def select(tmp_path):
    """From a script, a list of cells, or a dictionary of either by file name."""

    def select(files, wanted=("f", "g"), **options):
        if not isinstance(files, dict):
            files = {"hw.ipynb" if isinstance(files, list) else "hw.py": files}
        for name, content in files.items():
            if isinstance(content, list):
                cells = [{"cell_type": "code", "source": cell} for cell in content]
                content = json.dumps({"cells": cells})
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(dedent(content), encoding="utf-8")
        return select_program(read_work(tmp_path), wanted, **options)

    return select


@pytest.fixture
def run(monkeypatch):
    """Load a program as the runner does, and give its answers and the statements that failed."""

    def module(key):
        if key not in sys.modules:
            monkeypatch.setitem(sys.modules, key, ModuleType(key))
            parent, _, name = key.rpartition(".")
            if parent:
                setattr(module(parent), name, sys.modules[key])
        return sys.modules[key]

    def run(program):
        failed = []
        for statement, namespace in [(s, vars(module(s.module))) for s in program.statements]:
            try:
                exec(statement.code, namespace)
            except Exception:
                failed.append(statement.place.text)
        answers = program.answers.items()
        return {name: getattr(module(a.statement.module), name) for name, a in answers}, failed

    return run


# In each of these `f()` is 1, and nothing that is run fails.
RIGHT = {
    "noise": f"import missing, math\nx = input()\nassert f() == 2\n{F}exit()\nwhile True: pass",
    "kit": "from grader import nothing\nfrom google.colab import *\ndef f(): return len('a')",
    "constants": f"A = 3\nB = A - 2\nC = {TRAP}\ndef f(): return B",
    "locals": f"y = {TRAP}\nreal = {TRAP}\ndef f(y=1): return [y.real for y in [y]][0]",
    "values of the moment": "A = 1\ndef h(): return A\nB = h()\nA = 2\ndef f(): return B",
    "default": "A = 1\ndef f(a=A): return a\nA = 2",
    "augmented": "A = 0\nfor i in range(1): A += 1\ndef f(): return A",
    "overwritten": f"A = {TRAP}\nA = 1\ndef f(): return A",
    "item": "T = {}\nT['a'] = 1\nprint(T, missing)\ndef f(): return T['a']",
    "method": "T = []\nT.append(1)\ndef f(): return T[0]",
    "alias of data": "T = []\nU = T\nU.append(1)\ndef f(): return T[0]",
    "set-up": "def s():\n global A\n A = 1\ndef t(): s()\nt()\ndef f(): return A",
    "set-up by argument": "T = []\ndef s(t): t.append(1)\ns(T)\ndef f(): return T[0]",
    "set-up method": "class C:\n def s(self): self.a = 1\nc = C()\nc.s()\ndef f(): return c.a",
    "registry": "T = []\ndef r(h): T.append(h)\n@r\ndef h(): return 1\ndef f(): return T[0]()",
    "in place": "import numpy as np\nM = np.zeros((1, 1))\nnp.fill_diagonal(M, 1)\n"
    "def f(): return M[0, 0]",
    "module call": "import math\nmath.sqrt(-1)\ndef f(): return math.floor(1.5)",
    "trial": "L = []\ndef f():\n L.append(0)\n return len(L)\nf()\nf(1, 2)",
    "attribute": "def f(): return f.a\nf.a = 1",
    "star": "from math import *\ndef f(): return floor(1.5)",
    "guard": f"def f(): return floor(A)\nif __name__ == '__main__':\n from math import floor\n"
    f" A = 1.5\n {TRAP}",
    "guard does not override": "A = 1\ndef f(): return A\nif __name__ == '__main__':\n A = 2",
    "defined in guard": f"{STUB}if __name__ == '__main__':\n {F}",
    "rebound": f"{F}f = f()\nf = round(f, 2)\nfor f in [1]: pass\ndel f",
    "rebound to a number": f"import math\n{F}f = math.inf",
    "rebound to a result": f"import numpy as np\n{F}f = np.vectorize(f)()",
    "rebound with a needed name": "def f(): return A\nA, f = 1, 0",
    "builtin rebound": "sum = 0\ndef f(): return sum([1])",
    "builtin as a constant": "max = 1\ndef f(): return max",
    "helper rebound": "def h(): return 1\ndef f(): return h()\nh = h()",
    "import rebound": "from math import floor\nfloor = floor(2.5)\ndef f(): return floor(1.5)",
    "last wins": f"def f(): return 2\n{F}",
    "stub after": F + STUB,
    "stub in a block after": f"{F}if True:\n def f(): pass",
    "lambda": f"{STUB}f = lambda: 1",
    "alias": f"{STUB}def h(): return 1\nf = h\ndef h(): return 2",
    "partial": f"{STUB}import functools\nf = functools.partial(abs, -1)",
    "factory": f"{STUB}def m(a): return lambda: a\nf = m(1)",
    "wrapped": "def f(): return 0\ndef w(h):\n def i(): return h() + 1\n return i\nf = w(f)",
    "bound method": f"{STUB}class C:\n def m(self): return 1\nc = C()\nf = c.m",
    "block": f"try:\n {F}except Exception:\n pass",
    "fallback": "try:\n from missing import h\nexcept ImportError:\n h = lambda: 1\n"
    "def f(): return h()",
    "tried imports": "try:\n import missing\n import math\nexcept ImportError:\n print('no')\n"
    "def f(): return math.floor(1.5)",
    "annotations": "from __future__ import division\nA: Missing = 1\n"
    "def f(a: np.ndarray = A) -> List[x]: return a",
    "dataclass": "from dataclasses import dataclass\nA = 1\n@dataclass\nclass C:\n a: int = A\n"
    "def f(): return C().a",
    "warnings": "def f():\n '\\d'\n return 1 if 1 is 1 else 0",
    "many names": "".join(f"a{i} = 0\n" for i in range(300))
    + f"def f(): return 1 + sum([{', '.join(f'a{i}' for i in range(300))}])",
    "magics": ["%matplotlib inline\n!pip install x\nimport math\nmath?", "x = !ls\n%time A = 1"]
    + ["%%time\ndef f():\n    !ls\n    return math.floor(A\n    %A + 1)", "%%bash\nf=2"],
    "indented cell": ["  def f():\n      return 1"],
    "writefile": ["%%writefile h.py\ndef k(): return 1", "from h import k\ndef f(): return k()"],
    "run": {"hw.ipynb": ["%run h.py", "def f(): return k()"], "h.py": "def k(): return 1"},
    "colab export": "# Commented out IPython magic to ensure Python compatibility.\n"
    "# %%time\n# def f():\n#     return 1\n",
    "jupyter export": "get_ipython().run_line_magic('time', 'A = 1')\n"
    "get_ipython().run_cell_magic('capture', '', '!pip install x\\nimport math\\n')\n"
    "get_ipython().run_cell_magic('time', '', 'def f():\\n    return math.floor(A)\\n')\n"
    "get_ipython().run_cell_magic('bash', '', 'def f(): return 2')\n",
    "pasted prompts": [
        ">>> import math\n>>> A = 1\n>>> A\n1",
        "In [3]: def k():\n   ...:     return A\n   ...:",
        ">>> def f():\n...     return math.floor(k())\n...",
    ],
    "own namespaces": {"a.py": "A = 1\ndef f(): return A", "b.py": "A = 2\ndef g(): return A"},
    "import": {"a.py": "import z\ndef f(): return z.k()", "z.py": f"def k(): return 1\n{TRAP}"},
    "renamed import": {"a.py": "from z import k as f", "z.py": "def k(): return 1"},
    "star import": {
        "a.py": "from z import *\ndef f(): return floor(sqrt(A))",
        "z.py": "from math import *\nA = 2",
    },
    "star import of a stub": {"a.py": f"{F}from z import *", "z.py": STUB},
    "inner import": {"a.py": "def f():\n import z\n from z import B\n return z.A * B"}
    | {"z.py": "A = 1\nB = 1"},
    "relative": {
        "p/a.py": "from . import y\nfrom ..q.z import B\ndef f(): return y.A * B",
        "p/y.py": "A = 1",
        "q/z.py": "B = 1",
        "y.py": "A = 2",
    },
    "package": {
        "a.py": "import p.y\nfrom p import B\ndef f(): return p.y.A * B",
        "p/__init__.py": "from .y import A as B",
        "p/y.py": "A = 1",
    },
    "flattened": {"a.py": "from exercises.z import A\ndef f(): return A", "z.py": "A = 1"},
    "flattened package": {"a.py": "from work import z\ndef f(): return z.A", "z.py": "A = 1"},
    "re-uploaded": {"a.py": "import z\ndef f(): return z.A", "z.py": "A = 2", "z (2).py": "A = 1"},
    "changed across files": {
        "a.py": "import z\nz.A = 1\nfrom z import k\ndef f(): return k()",
        "z.py": "A = 2\ndef k(): return A",
    },
    "circle": {
        "a.py": "from b import k\ndef h(): return 1\ndef f(): return k()",
        "b.py": "from a import h\ndef k(): return h()",
    },
    "named like a library": {
        "numpy.py": "import numpy as np\ndef g(): return np.ones(1)",
        "statistics.py": "def other(): pass",
        "a.py": "import numpy\nfrom statistics import mean\ndef f(): return mean(numpy.ones(2))",
    },
    "meant to shadow": {"a.py": "from random import k as f", "random.py": "def k(): return 1"},
    "stub in another file": {"a.py": STUB, "b.py": F, "c.py": STUB, "d.py": "f = 0"},
    "later copy": {"hw.py": "def f(): return 2", "hw (2).py": F},
    "spare copy": {"a_old.py": "def f(): return 2", "b.py": F},
    "never conftest": {"conftest.py": "def f(): return 2", "z.py.txt": F},
    "code in a string": f'{F}"""\ndef f(): return 2\n"""\ndef g(:',
    "margin inside brackets": "T = [\n1,\n2]\ndef f(): return T[0]\ndef g(:",
    "broken trial": f"{F}f = f(1\nprint 'x'",
}


@pytest.mark.parametrize("files", RIGHT.values(), ids=RIGHT)
def test_a_right_answer_works_and_nothing_else_is_run(select, run, files):
    program = select(files)
    answers, failed = run(program)
    assert (answers["f"](), failed, program.answers["f"].is_stub) == (1, [], False)
    assert "f" not in program.broken


BROKEN = {
    "bracket": ("def f():\n    return (1 +\n", 2, "`(`"),
    "signature": ("def f(a,\n    return 1\n", 1, "`(`"),
    "colon": ("def f()\n    return 1\n", 1, "`:`"),
    "string": ("def f():\n    return 'a\n", 2, "quotation"),
    "docstring": ('def f():\n    """Do it.\n    return 1\n', 2, "quotation"),
    "indent": ("def f():\n    a = 1\n      return a\n", 3, "indentation"),
    "no indent": ("def f():\nreturn 1\n", 1, "indented block"),
    "return at the margin": ("def f():\n    a = 1\nreturn a\n", 3, "outside"),
    "line at the margin": ("def f():\n    a = 1\nb = 2\n    return a\n", 3, "outside"),
    "indented def": (" def f():\n    return 1\n", 1, "indentation"),
    "nested def": ("    def f():\n        return 1\n", 1, "left margin"),
    "tabs": ("def f():\n        a = 1\n\treturn a\n", 3, "tabs"),
    "full width": ("def f（）:\n    return 1\n", 1, "FULLWIDTH LEFT PARENTHESIS). Type `(`"),
    "no-break space": ("def f():\n    return\xa01\n", 2, "NO-BREAK SPACE"),
    "null": ("def f():\n    return 1\0\n", 2, "U+0000"),
    "break": ("def f():\n    break\n", 2, "outside loop"),
    "lambda": ("f = lambda: (1\n", 1, "`(`"),
    "decorated": ("@staticmethod\ndef f():\n    return 1 +\n", 3, "syntax error"),
    "deep": (f"def f(): return {'(' * 5000}\n", 1, "nested"),
    "long": (f"def f(): return {'1+' * 50000}1\n", 1, "nested"),
    "signs": (f"def f(): return {'-' * 50000}1\n", 1, "nested"),
}


@pytest.mark.parametrize("text, line, words", BROKEN.values(), ids=BROKEN)
def test_a_syntax_error_costs_one_answer(select, run, text, line, words):
    before, after = (
        'def g():\n    """A."""\n    return 1\n',
        'def h():\n    """B."""\n    return 2\n',
    )
    program = select(before + text + after, ["f", "g", "h"])
    assert {name: answer() for name, answer in run(program)[0].items()} == {"g": 1, "h": 2}
    assert words in program.broken["f"].message
    assert program.broken["f"].place.line == line + 3
    assert program.answers["h"].statement.place.text == "def h():"


def test_a_broken_attempt_is_not_hidden_by_a_stub(select):
    program = select({"a.ipynb": [STUB, "def f(:", STUB], "b.py": STUB})
    assert (program.answers, program.broken["f"].place.cell) == ({}, 2)


def test_a_broken_helper_is_listed_under_the_name_that_is_missed(select, run):
    program = select({"a.py": "from z import k as h\ndef f(): return h()", "z.py": "def k(:"})
    with pytest.raises(NameError) as missed:
        run(program)[0]["f"]()
    assert program.broken[missed.value.name].place.file == "z.py"


@pytest.mark.parametrize(
    "files, line",
    [
        (f"{F}def f(:", "def f(:"),
        ("A = 1\nA = 2)\ndef f(): return A", "A = 2)"),
        (f"{F}f = unknown(f)", "f = unknown(f)"),
        (f"{F}from math import floor as f", F),
        ("def f(): return A\nif __name__ == '__main__':\n A = abs(1)", "A = abs(1)"),
        ({"a.py": F, "b.py": "def f(): return 2"}, "def f(): return 2"),
    ],
)
def test_a_choice_that_may_cost_marks_names_its_line(select, files, line):
    assert select(files).doubts["f"].place.text == line.strip()


@pytest.mark.parametrize(
    "files", [F + STUB, f"{F}f = f()", f"def f(): return 2\n{F}", {"a.py": F, "b.py": F}]
)
def test_a_clear_choice_raises_no_doubt(select, files):
    assert select(files).doubts == {}


@pytest.mark.parametrize("text", [STUB, "def f(): ...", f"{STUB}f = f()", "def h(): pass\nf = h"])
def test_stubs(select, text):
    assert select(text).answers["f"].is_stub


def test_needs_are_transitive_precise_and_in_running_order(select):
    program = select(
        {
            "a.py": "import os\nfrom z import g\ndef f(os): return g(os)\ndef spare(): pass",
            "z.py": "import math\nA = B = 1\nC = 2\ndef g(x): return math.e * A * x.C",
        }
    )
    assert [each.place.line for each in program.answers["f"].needs] == [1, 2, 4, 2]
    assert program.answers["g"].statement.place.file == "z.py"
    assert list(program.unused) == ["spare"]


@pytest.mark.parametrize("options", [{"arities": {"f": 0}}, {"homes": {"f": "b.py"}}])
def test_a_private_helper_is_not_taken_for_the_answer(select, options):
    program = select({"a.py": "def f(x): return x", "b.py": F}, **options)
    assert program.answers["f"].statement.place.file == "b.py"


def test_inner_imports_are_loaded_ahead_and_bind_nothing(select, run, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    program = select("def f(plot=False):\n import colorsys\n if plot: import matplotlib.pyplot")
    answers, failed = run(program)
    assert [sorted(each.binds) for each in program.statements] == [[], ["f"]]
    assert "colorsys" in sys.modules and "colorsys" not in answers["f"].__globals__


def test_tracebacks_give_the_cell_and_its_line(select, run):
    program = select(["A = 1", "%%time\ndef g(:\ndef f():\n    return 1 / 0"])
    with pytest.raises(ZeroDivisionError) as error:
        run(program)[0]["f"]()
    assert (str(error.traceback[-1].path), error.traceback[-1].lineno + 1) == ("hw.ipynb#2", 4)


def test_code_too_tangled_to_follow_is_refused(select):
    chain = "".join(f"def h{i}(): return h{i + 1}() + A\nA = h0()\n" for i in range(1500))
    program = select(chain + "def f(): return A")
    assert "tangled" in program.broken["f"].message
