#### floats in columns
import numpy as np

print(
    np.array([1.0, 2.5, -3.25]),
    np.array([0.1, 0.123456789012]),
    np.array([100.0, 1000.0]),
    np.array([1 / 3, 2e2]),
    np.array([0.0, -0.0]),
)

#### exponents
import numpy as np

print(
    np.array([1e-5, 1]),
    np.array([1e8, 1]),
    np.array([1, 1001.0]),
    np.array([1.5e100, -2e-3]),
    np.array([123456789.123]),
    np.array([1e-10, 0]),
)

#### not a number
import numpy as np

print(
    repr(
        (
            np.array([np.nan, 1.5, -np.inf]),
            np.array([np.nan, np.nan]),
            np.array([np.inf, 1e10]),
            np.array([100.25, np.nan]),
            np.float64("nan"),
        )
    )
)

#### narrow floats
import numpy as np

print(
    repr(
        (
            np.array([0.1, 1 / 3], np.float32),
            np.array([0.1, 100], np.float16),
            np.float32(1e-7),
            np.float32(16777216),
            np.float16(0.1),
            np.array([1e7, 2e7], "f4"),
        )
    )
)
print(
    np.array([1.1, 1e-6], "f4"),
    np.float32(3.14159265),
    np.float32(1e6),
    np.float16(2048),
    np.float64(1e16),
    np.array([0.1], "f4").tolist(),
)

#### complex numbers
import numpy as np

print(
    repr(
        (
            np.array([1 + 2j, -0.5j]),
            np.array([1e-9 + 1j, 2]),
            np.complex128(1j),
            np.complex64(1.5 - 2j),
            np.array([1.25 + 0j], "c8"),
            np.array([complex(np.nan, 1)]),
        )
    )
)

#### integers and booleans
import numpy as np

print(
    repr(
        (
            np.array([1, -200, 30]),
            np.array([True, False]),
            np.array([[True]]),
            np.array([1, 2], np.uint8),
            np.array([], int),
            np.array([], bool),
            np.zeros((2, 0)),
        )
    )
)

#### long rows wrap
import numpy as np

print(np.arange(60))
print(repr(np.linspace(0, 1, 20)))
print(repr(np.arange(44, dtype=np.int32)))
print(np.arange(60).reshape(2, 30) * 1.5)

#### large arrays are cut
import numpy as np

print(np.arange(2000), np.arange(10000).reshape(100, 100))
print(repr((np.linspace(0, 1, 1001), np.zeros((2, 600), "f4"))))

#### three dimensions
import numpy as np

print(np.arange(12).reshape(2, 2, 3))
print(repr(np.arange(8.0).reshape(2, 1, 2, 2)))
print(np.arange(4000).reshape(10, 20, 20)[:, :1, :], np.ones((1100, 1, 1), int))

#### precision and suppress
import numpy as np

np.set_printoptions(precision=3, suppress=True)
print(
    np.array([1e-7, np.pi, 12345.678]),
    np.array([1e9, 1.5]),
    np.float64(np.pi),
    np.array([0.9999, 2]),
    np.get_printoptions()["precision"],
)

#### options in a block
import numpy as np

with np.printoptions(precision=2, threshold=5, edgeitems=2, linewidth=30):
    print(np.linspace(0, 1, 10), np.array([1e-9, 1 / 3]), repr(np.arange(9)))
print(np.array([1 / 3]))

#### formatters
import numpy as np

np.set_printoptions(formatter={"float": "{:6.2f}".format, "int": hex})
print(np.array([[1, 2.345]]), np.arange(3))

#### modes and signs
import numpy as np

a = np.array([1, 2.5, 3.125])
for options in (
    {"floatmode": "fixed", "precision": 2},
    {"floatmode": "maxprec_equal"},
    {"sign": "+"},
    {"sign": " "},
    {"floatmode": "unique"},
):
    with np.printoptions(**options):
        print(a, a / 3, np.arange(2))

#### array2string
import numpy as np

a = np.array([[1.23456, 2], [3, 4e-9]])
print(
    np.array2string(a, precision=2, separator=", ", suppress_small=True),
    np.array_str(a, precision=1),
    "x = " + np.array2string(a, prefix="x = "),
)
try:
    f"{a:.2f}"
except Exception as error:
    print(type(error).__name__, error)

#### single floats
import numpy as np

print(
    np.format_float_positional(1e-7),
    np.format_float_positional(2.0, trim="-"),
    np.format_float_scientific(12345.678, 2),
    np.format_float_positional(np.pi, 3),
    np.format_float_positional(1234.5, 2, fractional=False),
)

#### text and objects
import numpy as np

print(
    repr(
        (
            np.array(["a", "it's"]),
            np.array([b"x"]),
            np.array([1, "a", None, 2.5], object),
            np.array([["long word"] * 9]),
            np.array([np.arange(2), np.arange(3)], object),
        )
    )
)
