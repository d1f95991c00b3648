"""Values that a chart must share with matplotlib to look like it. Each is loaded when first needed."""
