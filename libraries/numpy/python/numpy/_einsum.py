"""Einstein's summation, one pair of operands at a time, each as a stack of matrix products."""

from __future__ import annotations

import numpy as np
from numpy._arguments import deliver, product, unsupported, unwrapped
from numpy._dispatch import dispatched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import AnyArray, ArrayLike, DTypeLike


# Labels for the axes that `...` stands for, counted from the last.
DOTS = "".join(map(chr, range(0x100, 0x140)))


def spelled_out(term: str, ndim: int) -> Any:
    count = ndim - len(term.replace("...", ""))
    if count < 0 or (count and "..." not in term):
        raise ValueError(f"einstein sum subscripts {term!r} do not match an operand of {ndim} dimensions")
    return term.replace("...", DOTS[len(DOTS) - count :])


def simplified(a: ArrayLike, labels: Any, needed: Any) -> Any:
    """Takes the diagonal of repeated labels, and sums over those that nothing else needs."""
    for label in dict.fromkeys(labels):
        while labels.count(label) > 1:
            first, last = labels.index(label), labels.rindex(label)
            a, labels = (
                a.diagonal(0, first, last),
                labels[:first] + labels[first + 1 : last] + labels[last + 1 :] + label,
            )
    if idle := tuple(axis for axis, label in enumerate(labels) if label not in needed):
        a = np.asarray(a.sum(idle, a.dtype), a.dtype)
    return a, "".join(label for label in labels if label in needed)


def contracted(left: Any, right: Any, needed: Any, lengths: Any) -> Any:
    def grouped(operand: Any, *groups: Any) -> Any:
        a, labels = operand
        a = np.broadcast_to(a, [lengths[label] for label in labels]).transpose(
            [labels.index(label) for label in "".join(groups)]
        )
        return a.reshape([product(lengths[label] for label in group) for group in groups])

    shared = [label for label in left[1] if label in right[1]]
    stack, summed = ("".join(label for label in shared if (label in needed) == keep) for keep in (True, False))
    rows, columns = ("".join(label for label in side[1] if label not in shared) for side in (left, right))
    result = grouped(left, stack, rows, summed) @ grouped(right, stack, summed, columns)
    return result.reshape([lengths[label] for label in stack + rows + columns]), stack + rows + columns


@dispatched("operands", "out")
def einsum(
    subscripts: str, *operands: Any, out: Any = None, dtype: DTypeLike = None, optimize: bool = False
) -> AnyArray:
    del optimize
    if not isinstance(subscripts, str):
        raise unsupported("einsum with lists of axes")
    inputs, arrow, output = subscripts.replace(" ", "").partition("->")
    arrays, terms = [np.asarray(one, dtype) for one in operands], inputs.split(",")
    if len(terms) != len(arrays):
        raise ValueError(
            f"{'more' if len(arrays) > len(terms) else 'fewer'} operands provided to einstein sum function than "
            "specified in the subscripts string"
        )
    terms = [spelled_out(term, a.ndim) for term, a in zip(terms, arrays, strict=True)]
    everything = "".join(terms)
    lengths: dict[str, int] = {}
    for label, length in zip(everything, (length for a in arrays for length in a.shape), strict=True):
        if length != 1 and lengths.get(label, 1) not in (1, length):
            raise ValueError(
                f"operands could not be broadcast together: {label!r} has the sizes {lengths[label]} and {length}"
            )
        lengths[label] = lengths.get(label, 1) if length == 1 else length
    if not arrow:
        output = "..." + "".join(
            sorted(label for label in lengths if label not in DOTS and everything.count(label) == 1)
        )
    output = output.replace("...", "".join(label for label in DOTS if label in lengths))
    if unknown := set(output) - set(lengths):
        raise ValueError(
            f"einstein sum subscripts string included output subscript {unknown.pop()!r} which never appeared in "
            "an input"
        )
    result = simplified(arrays[0], terms[0], output + "".join(terms[1:]))
    for n in range(1, len(terms)):
        needed = output + "".join(terms[n + 1 :])
        result = contracted(result, simplified(arrays[n], terms[n], needed + result[1]), needed, lengths)
    return deliver(unwrapped(result[0].transpose([result[1].index(label) for label in output])), out)
