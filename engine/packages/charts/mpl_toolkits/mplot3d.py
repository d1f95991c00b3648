"""There are no 3D axes, and importing this says so."""

from matplotlib._lacking import SUBSET

raise ImportError(f"mpl_toolkits.mplot3d is not in {SUBSET}: draw a surface with contourf or imshow")
