"""Charts in three dimensions."""

from matplotlib._lacking import lacking_in

from mpl_toolkits.mplot3d.axes3d import Axes3D

__all__ = ["Axes3D"]
__getattr__ = lacking_in(__name__)
