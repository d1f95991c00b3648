"""A figure's pixels."""

from matplotlib._lacking import lacking_in
from matplotlib.figure import FigureCanvasAgg

__all__ = ["FigureCanvas", "FigureCanvasAgg"]
FigureCanvas = FigureCanvasAgg
__getattr__ = lacking_in(__name__)
