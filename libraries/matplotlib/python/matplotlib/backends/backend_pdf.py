"""PDF files in which each page is a picture."""

from __future__ import annotations

import os
import zlib

import _heimdall_plots as native

from matplotlib import _saving
from matplotlib._lacking import cosmetic, lacking_in, warn_once
from matplotlib._painter import Painter, corners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from matplotlib._painter import Box


class PdfPages:
    def __init__(self, filename: Any, metadata: Any = None) -> None:
        warn_once("In Heimdall's matplotlib a PDF's page is a picture. Save as SVG for shapes and text that scale.")
        if metadata:
            self.infodict()
        self._target = os.fspath(filename) if isinstance(filename, os.PathLike) else filename
        # The catalogue and the list of pages come first, and then three objects for each page.
        self._objects: list[bytes] = []

    def __enter__(self) -> PdfPages:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def infodict(self) -> dict[str, Any]:
        cosmetic("a PDF's metadata")
        return {}

    def get_pagecount(self) -> int:
        return len(self._objects) // 3

    def savefig(self, figure: Any = None, **options: Any) -> None:
        from matplotlib import pyplot

        (figure if hasattr(figure, "savefig") else pyplot.gcf() if figure is None else pyplot.figure(figure)).savefig(
            self, **options
        )

    def _add_page(self, items: list[Any], view: Box, dpi: float) -> None:
        paper = Painter(dpi)
        paper.shape(*corners(view), b"\xff" * 4, crisp=True)
        pixels = bytearray(native.render(paper.items + items, view, dpi, "rgba", 0))
        del pixels[3::4]
        columns, rows = int(view[2] - view[0] + 1e-6), int(view[3] - view[1] + 1e-6)
        width, height, page = columns * 72 / dpi, rows * 72 / dpi, len(self._objects) + 3
        image = (
            f"/Subtype/Image/Width {columns}/Height {rows}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/FlateDecode"
        )
        self._objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width:.2f} {height:.2f}]/Contents {page + 1} 0 R"
            f"/Resources<</XObject<</I {page + 2} 0 R>>>>>>".encode(),
            _stream("", f"{width:.2f} 0 0 {height:.2f} 0 0 cm /I Do".encode()),
            _stream(image, zlib.compress(pixels, 3)),
        ]

    def close(self) -> None:
        if not self._objects:
            return
        pages = " ".join(f"{3 + 3 * index} 0 R" for index in range(self.get_pagecount()))
        tree = f"<</Type/Pages/Kids[{pages}]/Count {self.get_pagecount()}>>".encode()
        objects = [b"<</Type/Catalog/Pages 2 0 R>>", tree, *self._objects]
        content, index = bytearray(b"%PDF-1.4\n"), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            index += f"{len(content):010} 00000 n \n"
            content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        index += f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF\n"
        _saving.write(self._target, bytes(content) + index.encode())


def _stream(entries: str, content: bytes) -> bytes:
    return f"<<{entries}/Length {len(content)}>>\nstream\n".encode() + content + b"\nendstream"


__getattr__ = lacking_in(__name__)
