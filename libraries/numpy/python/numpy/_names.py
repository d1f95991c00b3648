"""Where each public name lives, and what to say of those that are not here. `__init__.pyi` has the same names."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


# fmt: off
HOMES = {
    "_ndarray": ("ndarray",),
    "_dtype": ("dtype",),
    "_scalars": (
        "generic", "number", "integer", "signedinteger", "unsignedinteger", "inexact", "floating", "complexfloating",
        "flexible", "character", "bool_", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
        "float16", "float32", "float64", "complex64", "complex128", "str_", "bytes_", "object_", "void", "datetime64",
        "timedelta64",
    ),
    "_creation": (
        "array", "asarray", "asanyarray", "asfortranarray", "ascontiguousarray", "asarray_chkfinite", "copy", "astype",
        "zeros", "ones", "full", "empty", "empty_like", "zeros_like", "ones_like", "full_like", "arange", "linspace",
        "logspace", "geomspace", "eye", "identity", "require", "fromiter", "fromfunction",
    ),
    "_ufunc": ("ufunc", "frompyfunc"),
    "_ufunc_table": (
        "add", "subtract", "multiply", "divide", "floor_divide", "remainder", "fmod", "power", "maximum", "minimum",
        "fmax", "fmin", "bitwise_and", "bitwise_or", "bitwise_xor", "left_shift", "right_shift", "gcd", "lcm",
        "arctan2", "hypot", "copysign", "logaddexp", "equal", "not_equal", "less", "less_equal", "greater",
        "greater_equal", "logical_and", "logical_or", "logical_xor", "negative", "positive", "absolute", "sign",
        "square", "reciprocal", "conjugate", "invert", "floor", "ceil", "trunc", "rint", "fabs", "sqrt", "cbrt", "exp",
        "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh",
        "cosh", "tanh", "arcsinh", "arccosh", "arctanh", "degrees", "radians", "isnan", "isinf", "isfinite", "signbit",
        "logical_not", "float_power", "logaddexp2", "heaviside", "ldexp", "nextafter", "spacing", "divmod", "modf",
        "frexp", "isnat", "bitwise_count",
    ),
    "_reductions": (
        "sum", "prod", "max", "min", "any", "all", "ptp", "mean", "var", "std", "argmax", "argmin", "cumsum", "cumprod",
        "cumulative_sum", "cumulative_prod", "count_nonzero",
    ),
    "_shapes": (
        "shape", "ndim", "size", "reshape", "ravel", "transpose", "matrix_transpose", "swapaxes", "moveaxis",
        "rollaxis", "squeeze", "expand_dims", "atleast_1d", "atleast_2d", "atleast_3d", "flip", "fliplr", "flipud",
        "rot90", "broadcast_shapes", "broadcast_to", "broadcast_arrays", "broadcast",
    ),
    "_joining": (
        "concatenate", "stack", "vstack", "hstack", "dstack", "column_stack", "block", "append", "insert", "delete",
        "split", "array_split", "hsplit", "vsplit", "dsplit", "unstack", "tile", "repeat", "roll", "resize",
        "trim_zeros",
    ),
    "_selection": (
        "where", "nonzero", "flatnonzero", "argwhere", "take", "take_along_axis", "put", "put_along_axis", "putmask",
        "place", "copyto", "compress", "extract", "choose", "select", "piecewise", "unravel_index", "ravel_multi_index",
    ),
    "_elementwise": (
        "round", "clip", "isclose", "allclose", "array_equal", "array_equiv", "nan_to_num", "real", "imag", "angle",
        "fix", "sinc", "isposinf", "isneginf", "isreal", "iscomplex", "isrealobj", "iscomplexobj", "real_if_close",
        "unwrap",
    ),
    "_sorting": (
        "sort", "argsort", "partition", "argpartition", "lexsort", "searchsorted", "digitize", "sort_complex",
    ),
    "_sets": (
        "unique", "unique_values", "unique_counts", "unique_inverse", "unique_all", "isin", "intersect1d", "union1d",
        "setdiff1d", "setxor1d",
    ),
    "_quantiles": ("median", "quantile", "percentile"),
    "_statistics": ("average", "cov", "corrcoef"),
    "_histograms": ("bincount", "histogram", "histogram_bin_edges", "histogram2d", "histogramdd"),
    "_nan": (
        "nansum", "nanprod", "nanmax", "nanmin", "nanargmax", "nanargmin", "nanmean", "nanvar", "nanstd", "nancumsum",
        "nancumprod", "nanmedian", "nanquantile", "nanpercentile",
    ),
    "_series": ("diff", "ediff1d", "gradient", "trapezoid", "interp", "convolve", "correlate"),
    "_windows": ("hanning", "hamming", "blackman", "bartlett", "kaiser", "i0"),
    "_products": (
        "matmul", "dot", "vdot", "vecdot", "matvec", "vecmat", "inner", "outer", "tensordot", "kron", "cross",
    ),
    "_einsum": ("einsum",),
    "_triangles": (
        "diag", "diagflat", "diagonal", "trace", "fill_diagonal", "diag_indices", "diag_indices_from", "tri", "tril",
        "triu", "tril_indices", "triu_indices", "tril_indices_from", "triu_indices_from", "mask_indices", "vander",
    ),
    "_grids": ("meshgrid", "indices", "ix_", "mgrid", "ogrid", "r_", "c_", "s_", "index_exp"),
    "_iteration": ("ndindex", "ndenumerate", "nditer", "flatiter", "vectorize", "apply_along_axis", "apply_over_axes"),
    "_pad": ("pad",),
    "_bits": ("packbits", "unpackbits", "binary_repr", "base_repr"),
    "_introspection": (
        "result_type",
        "common_type", "promote_types", "can_cast", "min_scalar_type", "issubdtype", "isdtype", "isscalar", "iterable",
        "finfo", "iinfo", "shares_memory", "may_share_memory", "isfortran", "ScalarType", "typecodes",
    ),
    "_errstate": ("errstate", "seterr", "geterr"),
    "_printing": ("array2string", "array_repr", "array_str", "set_printoptions", "get_printoptions", "printoptions"),
    "_digits": ("format_float_positional", "format_float_scientific"),
    "_times": ("datetime_as_string", "datetime_data"),
    "_business_days": ("is_busday", "busday_count", "busday_offset"),
    "_text_files": ("loadtxt", "savetxt", "fromstring"),
    "_genfromtxt": ("genfromtxt",),
    "_binary_files": ("save", "load", "savez", "savez_compressed", "frombuffer", "fromfile"),
    "_poly1d": (
        "poly1d", "polyfit", "polyval", "polyadd", "polysub", "polymul", "polydiv", "polyder", "polyint", "poly",
        "roots",
    ),
    "_memmap": ("memmap",),
    "_matrix": ("matrix", "asmatrix"),
    "rec": ("recarray",),
}

SYNONYMS = {
    "bool": "bool_", "int_": "int64", "intp": "int64", "long": "int64", "longlong": "int64", "intc": "int32",
    "short": "int16", "byte": "int8", "uint": "uint64", "uintp": "uint64", "ulong": "uint64", "ulonglong": "uint64",
    "uintc": "uint32", "ushort": "uint16", "ubyte": "uint8", "half": "float16", "single": "float32",
    "double": "float64", "csingle": "complex64", "cdouble": "complex128", "longdouble": "float64",
    "clongdouble": "complex128", "abs": "absolute", "mod": "remainder", "true_divide": "divide", "pow": "power",
    "conj": "conjugate", "bitwise_not": "invert", "bitwise_invert": "invert", "bitwise_left_shift": "left_shift",
    "bitwise_right_shift": "right_shift", "deg2rad": "radians", "rad2deg": "degrees", "asin": "arcsin",
    "acos": "arccos", "atan": "arctan", "atan2": "arctan2", "asinh": "arcsinh", "acosh": "arccosh", "atanh": "arctanh",
    "amax": "max", "amin": "min", "around": "round", "concat": "concatenate", "row_stack": "vstack",
    "permute_dims": "transpose",
}

SUBMODULES = (
    "char", "emath", "exceptions", "fft", "lib", "linalg", "ma", "polynomial", "random", "rec", "strings", "testing",
    "typing", "version",
)
CONSTANTS = ("pi", "e", "euler_gamma", "inf", "nan", "newaxis", "little_endian", "True_", "False_")

# What NumPy itself no longer has, and what took its place.
REMOVED = {
    "NaN": "nan", "NAN": "nan", "Inf": "inf", "Infinity": "inf", "infty": "inf", "PINF": "inf", "float_": "float64",
    "complex_": "complex128", "string_": "bytes_", "unicode_": "str_", "round_": "round", "product": "prod",
    "cumproduct": "cumprod", "alltrue": "all", "sometrue": "any", "mat": "asmatrix", "asfarray": "asarray",
    "bool8": "bool", "msort": "sort",
}
# fmt: on

HOME_OF = {name: home for home, names in HOMES.items() for name in names}


def public() -> list[str]:
    return [*HOME_OF, *SYNONYMS, *SUBMODULES, *CONSTANTS]


def submodule(name: str) -> Any:
    __import__(f"numpy.{name}")
    return sys.modules[f"numpy.{name}"]


def load(name: Any) -> Any:
    name = SYNONYMS.get(name, name)
    if name in HOME_OF:
        return getattr(submodule(HOME_OF[name]), name)
    if name in SUBMODULES:
        return submodule(name)
    if name in ("True_", "False_"):
        return load("bool_")(name == "True_")
    if name == "__all__":
        return public()
    if name in ("float", "int", "object", "str", "complex", "trapz", "in1d"):
        other = {"trapz": "`np.trapezoid`", "in1d": "`np.isin`"}.get(name, f"the builtin `{name}`")
        raise AttributeError(f"module 'numpy' has no attribute '{name}'. Use {other} instead.")
    if successor := REMOVED.get(name):
        raise AttributeError(f"`np.{name}` was removed in the NumPy 2.0 release. Use `np.{successor}` instead.")
    raise absent("numpy", name)


def absent(module: str, name: str) -> AttributeError:
    return AttributeError(f"module '{module}' has no attribute '{name}' (this numpy is Heimdall's built-in subset)")


def absent_from(module: str) -> Any:
    """A `__getattr__` for a submodule."""

    def refuse(name: str) -> Any:
        raise absent(module, name)

    return refuse
