"""Databases."""

from pandas._io.sql import read_sql, read_sql_query, read_sql_table

__all__ = ["read_sql", "read_sql_query", "read_sql_table"]
