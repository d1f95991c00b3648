"""Charts of tables, drawn with matplotlib."""
