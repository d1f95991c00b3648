"""Moving subplots so that their labels neither leave the figure nor run into each other."""

from __future__ import annotations

from matplotlib._painter import around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box
    from matplotlib.figure import Figure
    from matplotlib.gridspec import GridSpec, SubplotSpec

SIDES = ("left", "bottom", "right", "top")
# No layout leaves the subplots less than this share of the figure's width or height.
MIN_SHARE = 0.2


def size_of(figure: Figure) -> tuple[float, float]:
    left, bottom, right, top = figure._box()
    return right - left, top - bottom


def within(figure: Figure, box: Box) -> Any:
    """Measured from the figure's corner, which for a subfigure is not the picture's."""
    x, y, _, _ = figure._box()
    return box[0] - x, box[1] - y, box[2] - x, box[3] - y


def overhangs(figure: Figure) -> list[tuple[SubplotSpec, list[float]]]:
    """For each cell in use, the pixels by which its content passes each side."""
    width, height = size_of(figure)
    rooms: dict[SubplotSpec, Box] = {}
    shared_bars = [axes for axes in figure._axes if axes._visible and len(axes._cells(spanning=True)) > 1]
    moved = {parent for axes in shared_bars for parent in axes._colorbar._parents}
    for axes in figure._axes:
        if not axes._visible or not axes._in_layout:
            continue
        room = axes._extent()
        if (host := axes._host or axes) in moved and host._spec:
            # It has left its cell to make room for a colour bar, so only its own decorations count.
            cell, frame = (figure.transFigure._box(box) for box in (host._own_frame(), figure._frames()[host]))
            room = tuple(cell[side] + (room[side] - frame[side]) * 1.25 for side in range(4))
        room = within(figure, room)
        for spec in axes._cells():
            rooms[spec] = around(room, rooms.get(spec))
            while (parent := spec._grid._parent) is not None:
                spec, rooms[parent] = parent, around(room, rooms.get(parent))
    found = []
    for spec, room in rooms.items():
        left, bottom, right, top = spec._frame(figure)
        amounts = [left * width - room[0], bottom * height - room[1], room[2] - right * width, room[3] - top * height]
        found.append((spec, [max(amount, 0.0) for amount in amounts]))
    for axes in shared_bars:
        # A colour bar for many cells passes only the outermost of them.
        cells = axes._cells(spanning=True)
        room, frames = within(figure, axes._extent()), [cell._frame(figure) for cell in cells]
        for side, size in enumerate((-width, -height, width, height)):
            edge = max(frame[side] * size for frame in frames)
            for spec, amounts in found:
                if spec in cells and spec._frame(figure)[side] * size == edge:
                    amounts[side] = max(amounts[side], room[side] * (1 if size > 0 else -1) - edge)
    return found


def is_outer(spec: SubplotSpec) -> tuple[bool, ...]:
    return spec.is_first_col(), spec.is_last_row(), spec.is_last_col(), spec.is_first_row()


def widest_gap(cells: list[tuple[SubplotSpec, list[float]]], is_x: bool) -> float | None:
    """What the neighbours that need most room between them need. None if there are no neighbours."""
    before: dict[float, float] = {}
    after: dict[float, float] = {}
    for spec, amounts in cells:
        span, count = (spec.colspan, spec._grid.ncols) if is_x else (spec.rowspan, spec._grid.nrows)
        if span.start:
            after[span.start / count] = max(after.get(span.start / count, 0), amounts[0 if is_x else 3])
        if span.stop < count:
            before[span.stop / count] = max(before.get(span.stop / count, 0), amounts[2 if is_x else 1])
    return max((before.get(line, 0) + after.get(line, 0) for line in before | after), default=None)


def reserved(figure: Figure) -> list[float]:
    """The pixels along each side for the figure's own title, labels and legends."""
    width, height = size_of(figure)
    amounts = [0.0] * 4
    beside = [(legend._outside, legend) for legend in figure.legends if legend._outside is not None]
    for side, artist in [*figure._captions.items(), *beside]:
        if artist._visible and artist._in_layout and (box := artist._outline_box()):
            box = within(figure, box)
            amounts[side] = max(amounts[side], (box[2], box[3], width - box[0], height - box[1])[side])
    return amounts


def free_area(figure: Figure) -> Box:
    """The shares of the figure that are not reserved."""
    most = (1 - MIN_SHARE) / 2
    left, bottom, right, top = (
        min(amount / size, most) for amount, size in zip(reserved(figure), size_of(figure) * 2, strict=True)
    )
    return left, bottom, 1 - right, 1 - top


def fit_once(figure: Figure, pad: float, gaps: tuple[float, float], rect: Box, fixed: set[str] | None) -> bool:
    """Says whether anything moved. Those in `fixed` stay, and then the others only make room that is needed."""
    width, height = size_of(figure)
    cells, params = overhangs(figure), vars(figure.subplotpars)
    outer = [cell for cell in cells if cell[0]._grid._parent is None]
    if not outer:
        return False
    new, kept = {}, reserved(figure)
    for side, name in enumerate(SIDES):
        size = (width, height)[side % 2]
        need = max((amounts[side] for spec, amounts in outer if is_outer(spec)[side]), default=0.0)
        start = max(kept[side], (rect[side] if side < 2 else 1 - rect[side]) * size)
        margin = (params[name] if side < 2 else 1 - params[name]) * size
        if fixed is None or (name not in fixed and start + need > margin + 1):
            margin = start + need + pad
        new[name] = margin / size if side < 2 else 1 - margin / size
    if min(new["right"] - new["left"], new["top"] - new["bottom"]) < MIN_SHARE:
        return False
    moved: float = max(abs(new[name] - params[name]) for name in SIDES) * max(width, height)
    params.update(new)
    grids: dict[GridSpec | None, list[Any]] = {}
    for cell in cells:
        grids.setdefault(cell[0]._grid if cell[0]._grid._parent else None, []).append(cell)
    for grid, members in grids.items():
        current = members[0][0]._grid._params(figure)
        for is_x, name, gap in ((True, "wspace", gaps[0]), (False, "hspace", gaps[1])):
            if (widest := widest_gap(members, is_x)) is None or name in (fixed or ()):
                continue
            count = max(spec._grid.ncols if is_x else spec._grid.nrows for spec, _ in members)
            length = (
                (current["right"] - current["left"]) * width if is_x else (current["top"] - current["bottom"]) * height
            )
            present = current[name] * length / (count + current[name] * (count - 1))
            left_over = length - (widest + gap) * (count - 1)
            is_wanted = name not in members[0][0]._grid._given and (fixed is None or widest > present + 1)
            if is_wanted and left_over > length * MIN_SHARE:
                (params if grid is None else grid._fitted)[name] = (widest + gap) * count / left_over
                moved = max(moved, abs(widest + gap - present))
    if moved > 1e-6:
        figure._touch()
    return moved > 1


def fit(figure: Figure, pad: float, gaps: tuple[float, float], rect: Any = None, fixed: set[str] | None = None) -> None:
    """`pad` and `gaps` are in points. Ticks change as the subplots move, so it may take a few turns."""
    point = figure._dpi / 72
    figure._is_fitting = True
    try:
        for _ in range(3):
            if not fit_once(figure, pad * point, (gaps[0] * point, gaps[1] * point), rect or (0, 0, 1, 1), fixed):
                break
    finally:
        figure._is_fitting = False
