"""Long work for `.ci/profiled`: the corpus's cases are short, so they alone would teach it little about hot code."""

import ast
import collections
import difflib
import inspect
import io
import pydoc
import statistics
import textwrap
import tokenize
import unittest.mock
from fractions import Fraction

for module in (ast, collections, difflib, inspect, statistics, textwrap, tokenize, unittest.mock):
    source = inspect.getsource(module)
    rewritten = ast.unparse(ast.parse(source))
    compile(rewritten, module.__name__, "exec")
    list(difflib.unified_diff(source.splitlines(), rewritten.splitlines()))
    words = collections.Counter(token.string for token in tokenize.generate_tokens(io.StringIO(source).readline))
    difflib.get_close_matches("argument", list(words))
    textwrap.wrap(pydoc.render_doc(module))
    statistics.pvariance(Fraction(count, len(word) + 1) for word, count in words.items())
    statistics.quantiles([statistics.NormalDist(len(word), count).cdf(5) for word, count in words.items()])
    unittest.mock.create_autospec(module)
