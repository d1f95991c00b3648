"""The kinds of argument that many functions share. Those that are `Any` are told apart at run time, as pandas does."""

from typing import Any

import numpy as np

type Array = np.ndarray | Any
# One label of an index: anything that can be hashed.
type Label = Any
# One label, or something like a list of them.
type Labels = Any
# 0 or "index", 1 or "columns", and in places None for both.
type Axis = Any
# The name or the place of a level, or a list of them.
type Level = Any
# A type, or what names one.
type Dtype = Any
# An offset, a duration, or text such as "3D".
type Frequency = Any
# A `tzinfo`, or the name of a zone.
type Zone = Any
# A path, or an open file.
type File = Any
# A method's name, a dictionary of it and its options, or None.
type Compression = str | dict[str, Any] | None
