"""What to do about division by zero, overflow and invalid results."""

from _thread import _local

from numpy._arguments import unsupported, warn

DEFAULTS = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}
state = _local()


def geterr():
    return dict(getattr(state, "actions", DEFAULTS))


def seterr(all=None, divide=None, over=None, under=None, invalid=None):
    old = geterr()
    given = {"divide": divide, "over": over, "under": under, "invalid": invalid}
    new = {kind: given[kind] or all or old[kind] for kind in old}
    for action in new.values():
        if action not in ("ignore", "warn", "raise", "print"):
            raise unsupported(f"the error mode {action!r}")
    state.actions = new
    return old


class errstate:
    def __init__(self, **actions):
        self.actions = actions

    def __enter__(self):
        self.old = seterr(**self.actions)

    def __exit__(self, *error):
        state.actions = self.old

    def __call__(self, function):
        import functools

        @functools.wraps(function)
        def guarded(*args, **kwargs):
            with errstate(**self.actions):
                return function(*args, **kwargs)

        return guarded


def report(operation, divide, overflow, invalid):
    actions = getattr(state, "actions", DEFAULTS)
    faults = (divide, "divide", "divide by zero"), (overflow, "over", "overflow"), (invalid, "invalid", "invalid value")
    for happened, kind, words in faults:
        if happened and actions[kind] == "raise":
            raise FloatingPointError(f"{words} encountered in {operation}")
        if happened and actions[kind] != "ignore":
            warn(f"{words} encountered in {operation}")
