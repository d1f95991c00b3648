"""Delimited text."""

from pandas._io.delimited import TextFileReader, read_csv, read_fwf, read_table

__all__ = ["TextFileReader", "read_csv", "read_fwf", "read_table"]
