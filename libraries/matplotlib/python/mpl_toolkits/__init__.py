"""The parts of matplotlib's toolkits for 3D charts, and for axes beside or inside others."""
