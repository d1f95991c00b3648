"""The methods of an axes that draw, by kind of chart. `matplotlib.axes._charts` lists them."""
