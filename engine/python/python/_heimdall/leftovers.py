"""Frees the modules that a script imported.

The collector cannot follow some references, such as a slot's to its class. A cycle through one would stay for ever,
with every module that it reaches: megabytes for each script.
"""

from __future__ import annotations

import gc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The interpreter goes on using these once it has loaded them, and with them whatever they imported.
KEPT = ("encodings.", "_pycodecs")

lasting_classes: dict[int, type] = {}
has_garbage = False


def classes() -> dict[int, type]:
    found: dict[int, type] = {}
    pending: list[type] = [object]
    while pending:
        children: list[type] = type.__subclasses__(pending.pop())
        fresh = {id(it): it for it in children if id(it) not in found}
        found |= fresh
        pending += fresh.values()
    return found


def keep_present_classes() -> None:
    lasting_classes.update({key: it for key, it in classes().items() if "__slots__" in vars(it)})


def take_apart(modules: dict[str, Any]) -> None:
    """Nothing else may use these modules again."""
    global has_garbage
    if any(name.startswith(KEPT) for name in modules):
        return keep_present_classes()
    for module in modules.values():
        namespace = getattr(module, "__dict__", {})
        if getattr(namespace.get("__spec__"), "origin", None) == "frozen":
            namespace.clear()
    for key, cls in classes().items():
        if "__slots__" in vars(cls) and key not in lasting_classes:
            for name in [name for name, value in vars(cls).items() if type(value).__name__ == "member_descriptor"]:
                type.__setattr__(cls, name, None)
    has_garbage = True


def collect() -> None:
    """Now, so that no finaliser complains in the next script."""
    global has_garbage
    if has_garbage:
        has_garbage = False
        gc.collect(1)
