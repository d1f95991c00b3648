"""JSON."""

from pandas._io.json_text import json_normalize, read_json

__all__ = ["json_normalize", "read_json"]
