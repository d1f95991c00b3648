"""The old name of `pyplot`."""

from matplotlib import pyplot


def __getattr__(name: str) -> object:
    return getattr(pyplot, name)
