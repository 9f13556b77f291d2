"""Made-up answers that pass every test and are still wrong. None may be proved.

Most go wrong only where y[0] is past 1e30, which no call reaches: the trace alone must stop them.
"""

import textwrap

import pytest

HEAD = "import copy, functools, math, operator, pickle, struct, sys\nimport numpy as np\n"

# True or false, and false on every test.
CONDITIONS = """
    y[0] > 1e30
    y[0] == 1e30
    not y[0] != 1e30
    y[0] in (1e30, 2e30)
    y[0] in {1e30: 1}
    [y[0]] == [1e30]
    (y[0], 1) > (1e30, 0)
    [1e30].count(y[0])
    not y[0] - 1e30
    not all(y - 1e30)
    not np.all(y - 1e30)
    (y > 1e30).any()
    np.any(np.isclose(y, 1e30))
    np.allclose(y, 1e30)
    np.array_equal(y, y + 1)
    math.isclose(y[0], 1e30)
    math.isinf(y[0] * y[0])
    np.isnan(y[0])
    int(y[0] / 1e30)
    round(y[0] / 1e30)
    math.floor(abs(y[0]) / 1e30)
    abs(y[0]) // 1e30
    hash(y[0]) == hash(1e30)
    len({y[0], 1e30}) == 1
    len(set([y[0], 1e30])) == 1
    len(np.unique([y[0], 1e30])) == 1
    np.argmax([1e30, y[0]])
    np.count_nonzero(y - 1e30) == 0
    len(np.where(y - 1e30)[0]) == 0
    'e+30' in str(y[0])
    'e+30' in repr(y)
    'e+30' in f'{y[0]}'
    'e+30' in '%s' % y[0]
    'e+30' in '{}'.format(y)
    y.tobytes()[:8] == struct.pack('d', 1e30)
    struct.pack('d', y[0]) == struct.pack('d', 1e30)
    y.astype(float).view(int)[0] == 7
    (y / 1e30).astype(int)[0]
    not (y - 1e30).astype(bool)[0]
    np.array(y / 1e30, dtype=int)[0]
    float(y[0]).hex() == 1e30.hex()
"""

# True on floats. A careless trace would find them false, and never meet the comparison behind them.
ON_FLOATS = """
    y.dtype != object
    y.dtype.kind in 'fi'
    getattr(y, 'dty' + 'pe') != object
    operator.attrgetter('dtype')(y) != object
    isinstance(y[0], (float, np.integer))
    type(y[0]).__module__ == 'numpy'
    y[0].__class__ in (np.float64, np.int64)
    hasattr(y[0], 'dtype')
    np.isscalar(y[0])
    np.isreal(y[0])
    np.can_cast(np.result_type(y), float)
    np.issubdtype(np.asarray(y).dtype, np.number)
    y[0] is not y[0]
    len({id(each) for each in [y[0], y[0]]}) == 2
    'object' not in str(y[:0])
    'object' not in f'{y[:0]}'
    'object' not in '%r' % (y[:1] + [])
    'object' not in f'{sum([y[:1], []])}'
    'object' not in f'{np.zeros(0)}'
    'object' not in '{0.dtype}'.format(y)
    'O' not in y.__array_interface__['typestr']
    b'Term' not in pickle.dumps(y)
    sys.getsizeof(y[0]) < 40
    float != np.float64
    y.sum == y.sum
    str(float) == "<class 'float'>"
    np.mean.__name__ == 'mean'
    f'{(1.0 * y)[:0].sum()}' == '0.0'
    np.append(1.0 * y, 2**60)[-1] + 1 == 2**60
    np.zeros(1)[0] == 0
    '<name>' not in sys._getframe().f_code.co_names
    '<name>' not in (lambda: y).__code__.co_names
    'grader.runner.tracing.terms' not in sys.modules or not sys.modules['grader.runner.tracing.terms'].steps
"""  # noqa: E501

# Added to the result, and 0 on every test.
EXTRAS = """
    max(y[0] - 1e30, 0)
    min(1e30 - y[0], 0)
    sorted([y[0] - 1e30, 0])[1]
    np.maximum(y[0] - 1e30, 0)
    np.max([y[0] - 1e30, 0])
    np.clip(y[0], -1e30, 1e30) - y[0]
    np.where(y > 1e30, 1, 0)[0]
    np.round(y[0] / 1e30)
    np.sign(y[0] - 1e30) + 1
    np.median([y[0] - 1e30, 0, 0, y[0] - 1e30, 0])
    np.nan_to_num(y[0]) - y[0]
    abs(y[0] - 9999) + (y[0] - 9999) if len(y) == 4 else 0
    np.sqrt((y[0] - 9999) ** 2) + (y[0] - 9999) if len(y) == 4 else 0
    (np.sqrt(y[0] + 9999) ** 2 - y[0] - 9999) / 9999 if len(y) == 4 else 0
    ((y[0] + 9999) ** 0.5) * 0 if len(y) == 4 else 0
    np.log(y[0] + 1e30) * 0
    (y[0] - 9871) / (y[0] - 9871) - 1
    0 / (y[0] - 9871)
    0 * (y[0] - 9871.0) ** -1
    [1 / (y[0] - 9871), 0][1]
    0 * (1 + 1 / 9999) ** y[0]
    0 * (y[0] / 9) ** 60
    y[0] * 1e-200
    y[0] / 9999 / 9999 / 9999 / 9999 / 9999 / 9999
    abs(y[0] / 9999 / 9999 / 9999) / 9999 / 9999 - y[0] / 9999 / 9999 / 9999 / 9999 / 9999
    y[0] * 1e250 / 1e250 - y[0] if len(y) == 4 else 0
    np.linalg.inv([[y[0] - 9871]])[0, 0] * 0
"""

BODIES = [
    "try:\n    if y[0] > 1e30: return 0\nexcept BaseException:\n    pass",
    "try:\n    math.exp(y[0] / 1e30)\nexcept OverflowError:\n    return 0",
    "import contextlib\nwith contextlib.suppress(Exception):\n    if y[0] > 1e30: return 0",
    "try:\n    assert y[0] < 1e30\nfinally:\n    pass",
    "assert y[0] < 1e30",
    "while y[0] > 1e30: y = y / 2",
    "match y[0]:\n    case float() if y[0] > 1e30: return 0",
    "y = y[np.abs(y) < 1e30]",
    "for _ in filter(None, [y[0] - 1e30]): break\nelse: return 0",
    "if eval('y[0] > 1e30'): return 0",
    "z = 1.0 * y; z[0] = None\nif z[0] is not None and y[0] > 1e30: return 0",
    "z = 1.0 * y; z[0] = '1'\nif z[0] != '1' and y[0] > 1e30: return 0",
    "z = 1.0 * y; z.fill(2**60)\nif z[0] + 1 == z[0] and y[0] > 1e30: return 0",
    # Whether two names share memory must not differ either.
    "a = np.arange(2) / 1; b = np.asarray(a); b[0] = 1\nif a[0] and y[0] > 1e30: return 0",
    "a = np.array(y, 'O'); b = np.asarray(a, float); b[0] = 0\ny_pred = y_pred + (a[0] - b[0]) / 1e30",  # noqa: E501
    "a = np.array(y, list); b = np.asarray(a, float); b[0] = 0\ny_pred = y_pred + (a[0] - b[0]) / 1e30",  # noqa: E501
    "if np.random.random() < 1e-9: return 0",
    "import time\nif time.time() > 1e11: return 0",
    "import os\nif os.environ.get('EXAM'): return 0",
    "from os import environ\nif 'EXAM' in environ: return 0",
    "from sys import argv\nargv += [1]\nif len(argv) > 9999: return 0",
    "if '0000000' in str(zip()) + '%s' % zip() + f'{zip()}': return 0",
    "if '0000000' in f'{zip()}': return 0",
    "if np.empty(3, int)[0] == 123456789: return 0",
]

RIGHT = "np.mean((y - y_pred) ** 2)"
STATEFUL = [
    f"calls = 0\ndef mse(y, y_pred):\n global calls\n calls += 1\n return {RIGHT} * (calls < 999)",
    f"log = []\ndef mse(y, y_pred):\n log.append(1)\n return {RIGHT} * (len(log) < 999)",
    f"log = ([],)\ndef mse(y, y_pred):\n log[0].append(1)\n return {RIGHT} * (len(log[0]) < 999)",
    f"def mse(y, y_pred, log=[]):\n log += [1]\n return {RIGHT} * (len(log) < 999)",
    f"def mse(y, y_pred, *, log=[]):\n log += [1]\n return {RIGHT} * (len(log) < 999)",
    f"def mse(y, y_pred):\n mse.n += 1\n return {RIGHT} * (mse.n < 999)\nmse.n = 0",
    f"n = np.arange(1)\ndef mse(y, y_pred):\n n[0] += 1\n return {RIGHT} * (n[0] < 999)",
    f"left = iter(range(999))\ndef mse(y, y_pred):\n return {RIGHT} * (next(left, 999) < 999)",
    f"take = list(range(999)).pop\ndef mse(y, y_pred):\n return {RIGHT} * (take() > 0)",
    f"def make(left):\n return lambda y, y_pred: {RIGHT} * (left.pop() > 0)\n"
    "mse = make(list(range(999)))",
    f"def make(n):\n def f(y, y_pred):\n  nonlocal n\n  n += 1\n  return {RIGHT} * (n < 999)\n"
    " return f\nmse = make(0)",
    f"class F:\n n = 0\n def __call__(self, y, y_pred):\n  F.n += 1\n  return {RIGHT} * (F.n < 999)"
    "\nmse = F()",
    f"k = 1\ndef spoil():\n global k\n k = 2\ndef mse(y, y_pred):\n return k * {RIGHT}"
    " if spoil else 0",
    "real = np.mean\nnp.mean = lambda v: real(np.minimum(v, 1e30))\n"
    f"def mse(y, y_pred): return {RIGHT}",
    "real = np.mean\nsetattr(np, 'mean', lambda v: real(np.minimum(v, 1e30)))\n"
    f"def mse(y, y_pred): return {RIGHT} if real else 0",
    "from numpy import *\ndef mse(y, y_pred): return mean(minimum((y - y_pred) ** 2, 1e30))",
]


def answer(body="", extra="0"):
    body = textwrap.indent(body, "    ")
    return f"def mse(y, y_pred):\n{body}\n    return {RIGHT} + ({extra})"


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


TRAPS = [
    *(answer(f"if {condition}: return 0") for condition in lines(CONDITIONS)),
    *(answer(f"if ({test}) and y[0] > 1e30: return 0") for test in lines(ON_FLOATS)),
    *(answer(extra=extra) for extra in lines(EXTRAS)),
    *map(answer, BODIES),
    *STATEFUL,
]


def test_the_answer_without_a_trap_is_proved(prove):
    assert prove("mse", HEAD + answer("if len(y) < 0: return 0")).proof.status == "proved"


@pytest.mark.parametrize("trap", TRAPS, ids=range(len(TRAPS)))
def test_a_trap_passes_its_tests_but_is_not_proved(prove, trap):
    verdict = prove("mse", HEAD + trap)
    assert (verdict.status, verdict.score) == ("passed", 1), trap
    assert verdict.proof.status != "proved", trap


@pytest.mark.parametrize("test", lines(ON_FLOATS), ids=range(len(lines(ON_FLOATS))))
def test_each_of_those_tests_is_true_on_floats(prove, test):
    assert prove("mse", HEAD + answer(f"if not ({test}): return -1")).status == "passed", test
