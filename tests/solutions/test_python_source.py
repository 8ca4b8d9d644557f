"""Reading files as people save them. These are our own snippets, so they run in this process."""

import json
import sys
from types import ModuleType

import pytest

from experiments.solutions.blocks import read_code
from experiments.solutions.found import Shape, UnreadableError
from experiments.solutions.python.callables import callees_of
from experiments.solutions.python.source import parse_source
from experiments.solutions.python.top_level import TopLevel

HALF = "def half(n):\n    # {}\n    if n:\n        return n / 2\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, name="mine.py"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return parse_source(read_code(tmp_path / name))

    return save_and_read


@pytest.fixture(autouse=True)
def python3_again():
    """Running Python 2 puts old names into modules."""
    yield
    vars(sys).pop("maxint", None)


def answer(source, index=0):
    """What a function of the file says for n = 7."""
    entry = [e for e in callees_of(source.statements) if e.shape is Shape.FUNCTION_OF_N][index]
    TopLevel(source.statements, "mine.py").run(namespace := vars(ModuleType("mine")).copy())
    return eval(entry.call, namespace, {"n": 7})


@pytest.mark.parametrize(
    "content",
    [
        *(HALF.format("猜数字").encode(e) for e in ("utf-8-sig", "utf-16", "utf-32", "gbk")),
        ("结果 = 1\n" + HALF).encode("gbk"),
        ("费用 = 1\n" + HALF).encode("gbk"),
        HALF.format("café").encode("cp1252"),
        ("# coding: koi8-r\n" + HALF.format("число")).encode("koi8-r"),
        ('# coding: sjis\nNOTE = "表"\n' + HALF).encode("sjis"),  # its second byte is a backslash
        HALF.replace("\n", "\r"),
        'class S(object):\n    """:rtype: int"""\n' + HALF,
        "try: range = xrange\nexcept NameError: pass\n" + HALF,
        "class S:\n    def next(self): pass\nS().next()\ndict(cmp=1)\n" + HALF,
        "xrange = range\nsteps = xrange(2)\n" + HALF,
        "from __future__ import division\nprint 'old'\n" + HALF,
    ],
)
def test_how_it_was_saved_changes_nothing(read, content):
    assert answer(read(content)) == 3.5


@pytest.mark.parametrize(
    "content",
    [
        HALF.replace("    ", "\u3000" * 4),
        HALF.replace("    if", "\tif"),
        HALF.replace("    ", "\xa0" * 4),
        "".join(f"    {line}\n" for line in HALF.splitlines()),
    ],
)
def test_pasted_code_is_repaired_and_a_source_file_is_not(read, content):
    assert answer(read(content, "pasted.txt")) == 3.5
    assert read(content).flaw


@pytest.mark.parametrize(
    "text",
    [
        HALF.replace("        ", "\t"),
        "print 'old'\n" + HALF,
        "def half(n):\n    return min(sys.maxint, n / 2)",
        "def half(n):\n    n /= len(xrange(2))\n    return n",
        "def half(n):\n    return {n: 1}.keys()[0] / 2L",
        "import Queue\ndef half(n):\n    return max(None, n / 2) if None < len(xrange(2)) else 0",
        "def half(n):\n    return reduce(max, map(abs, xrange(n))) / 2.0",
        "from sys import maxint as INF\ndef half(n): return min(INF, n / 2)",
        "from sys import *\ndef half(n): return min(maxint, n / 2)",
        "import sys as s\ndef half(n): return min(s.maxint, n / 2)",
        "def half(n): return max({}.get(1), len(xrange(3)))",
        "def half(n): return cmp(n, 2) + round(1.5) + round(0.5) - 1",
        "def half(n): return iter([n / 2]).next()",
        "def half(n): return sorted([1, 3], cmp=lambda a, b: b - a)[0]",
        "def half(n):\n    return (lambda (a, b): a / b)((n, 2))",
        "def go(x, (a, b)):\n    return a / b\ndef half(n): return go(0, (n, 02))",
        "def half(n):\n    try: raise KeyError, 3\n    except KeyError, e: return e.args[0]",
        "def half(n):\n    print >>sys.stderr, 'é', n,\n    print n\n    return n / 2",
        "def half(n): return int(`n`) / 2 if n <> 010 else 0",
    ],
)
def test_python_2(read, text):
    assert answer(read(text)) == 3


@pytest.mark.parametrize(
    "text",
    [
        "K = 1\ndef f(n): return g(n, 0)\ndef g(a, b): return K\n"
        "K = 2\ndef f(n): return g(n, 0)\ndef g(a, b): return K + b",
        "class Solution:\n    def getMoneyAmount(self, n): return 1\n"
        "    def getMoneyAmount(self, n): return 2",
    ],
)
def test_of_a_name_that_is_defined_twice_the_last_counts(read, text):
    assert answer(read(text)) == 2


def test_markdown_keeps_its_line_numbers(read):
    text = "# Notes\n\n```\nsome output\n```\n\n1. Code:\n\n"
    text += "   ~~~Python3 []\n   def f(n):\n       return n\n"
    source = read(text + "   ~~~\n\n```py\nx = (\n```\n", "notes.md")
    assert [statement.lineno for statement in source.statements] == [10]
    assert source.flaw.endswith("(line 15)")


def test_a_notebook_names_the_cell(read):
    magics = "t = %timeit -o f(3)\nf?\nimport asyncio\nawait asyncio.sleep(0)\n%time M = 100"
    cells = [f"!pip install x\n{magics}", "%%time\ndef f(n):\n  return (n\n  % M)", "\ndef g(:"]
    notebook = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
    source = read(json.dumps(notebook), "mine.ipynb")
    assert answer(source) == 7
    assert source.flaw.endswith("(cell 3, line 2)")


@pytest.mark.parametrize(
    ("content", "line"),
    [(b"x = 1\n\x00\xff", 2), ("print 'old'\nx = 1\ndef f(n)\n    pass", 3), ("\nreturn 5", 2)],
)
def test_what_is_not_python_has_its_line(read, content, line):
    assert read(content).flaw.endswith(f"(line {line})")


@pytest.mark.parametrize("content", ["{", "[]", '{"cells": [1]}'])
def test_what_is_not_a_notebook(read, content):
    with pytest.raises(UnreadableError, match="not a notebook"):
        read(content, "mine.ipynb")
