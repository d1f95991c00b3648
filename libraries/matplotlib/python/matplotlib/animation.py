"""A figure that changes from frame to frame, saved as a GIF."""

from __future__ import annotations

import os

import _heimdall_plots as native

from matplotlib import _fonts, _saving
from matplotlib._lacking import cosmetic, lacking_in, unsupported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from matplotlib.figure import Figure


class PillowWriter:
    def __init__(self, fps: float = 5, metadata: Any = None, bitrate: int | None = None) -> None:
        if metadata or bitrate:
            cosmetic("a GIF's metadata or bitrate")
        self.fps = fps


class Animation:
    def __init__(
        self, fig: Figure, interval: float = 200, *, repeat: bool = True, repeat_delay: float = 0, blit: bool = False
    ) -> None:
        del repeat, repeat_delay, blit
        self._fig, self._interval = fig, interval

    def _steps(self) -> Iterator[None]:
        """Each leaves the figure as one frame has it."""
        raise NotImplementedError("Derived must override")

    def save(self, filename: Any, writer: Any = None, fps: float | None = None, dpi: float | None = None) -> None:
        if not os.fspath(filename).lower().endswith(".gif"):
            raise unsupported("saving an animation as anything but a GIF")
        delay = 1000 / (getattr(writer, "fps", fps) or 1000 / self._interval)
        dpi, frames = dpi or self._fig._dpi, []
        for _ in self._steps():
            items, view = _saving.draw(self._fig, dpi)
            frames.append(_fonts.render(items, view, dpi, "png", 0))
        if not frames:
            raise ValueError("the animation has no frames")
        _saving.write(os.fspath(filename), native.animate(frames, round(delay)))


class FuncAnimation(Animation):
    def __init__(
        self,
        fig: Figure,
        func: Any,
        frames: Any = None,
        init_func: Any = None,
        fargs: Any = None,
        save_count: int | None = None,
        *,
        cache_frame_data: bool = True,
        **options: Any,
    ) -> None:
        del cache_frame_data
        super().__init__(fig, **options)
        self._func, self._frames, self._start, self._args, self._most = func, frames, init_func, fargs or (), save_count

    def _steps(self) -> Iterator[None]:
        from itertools import islice

        frames: Any = self._frames() if callable(self._frames) else self._frames
        if frames is None and self._most is None:
            raise ValueError("an animation without end cannot be saved: give frames or save_count")
        frames = self._most if frames is None else frames
        if self._start is not None:
            self._start()
        for frame in islice(frames if hasattr(frames, "__iter__") else range(frames), self._most):
            self._func(frame, *self._args)
            yield


class ArtistAnimation(Animation):
    def __init__(self, fig: Figure, artists: Any, *args: Any, **options: Any) -> None:
        super().__init__(fig, *args, **options)
        self._frames = artists

    def _steps(self) -> Iterator[None]:
        for shown in self._frames:
            for frame in (*self._frames, shown):
                for artist in frame:
                    artist.set_visible(frame is shown)
            yield


__getattr__ = lacking_in(__name__)
