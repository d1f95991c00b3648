"""The names that NumPy's pickles refer to."""
