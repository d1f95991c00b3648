"""The labels of an axis."""
