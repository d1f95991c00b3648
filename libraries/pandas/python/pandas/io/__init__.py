"""Readers and writers, by format."""

from pandas.io import json, parsers, sql

__all__ = ["json", "parsers", "sql"]
