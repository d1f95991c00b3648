"""`Series` and `DataFrame`. Each file adds one family of methods to them."""
