"""PDF files of one page or several."""

from __future__ import annotations

import os

import _heimdall_plots as native

from matplotlib import _fonts, _saving
from matplotlib._lacking import cosmetic, lacking_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box


class PdfPages:
    def __init__(self, filename: Any, metadata: Any = None) -> None:
        if metadata:
            self.infodict()
        self._target = os.fspath(filename) if isinstance(filename, os.PathLike) else filename
        self._pages: list[tuple[list[Any], Box, float]] = []

    def __enter__(self) -> PdfPages:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def infodict(self) -> dict[str, Any]:
        cosmetic("a PDF's metadata")
        return {}

    def get_pagecount(self) -> int:
        return len(self._pages)

    def savefig(self, figure: Any = None, **options: Any) -> None:
        from matplotlib import pyplot

        (figure if hasattr(figure, "savefig") else pyplot.gcf() if figure is None else pyplot.figure(figure)).savefig(
            self, **options
        )

    def _add_page(self, items: list[Any], view: Box, dpi: float) -> None:
        self._pages.append((items, view, dpi))

    def close(self) -> None:
        if self._pages:
            items, views, dpis = zip(*self._pages, strict=True)
            _saving.write(self._target, native.render_pdf(items, views, dpis, _fonts.files))


__getattr__ = lacking_in(__name__)
