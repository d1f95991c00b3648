"""NumPy's own errors and warnings."""


class AxisError(ValueError, IndexError):
    def __init__(self, axis, ndim=None):
        super().__init__(axis if ndim is None else f"axis {axis} is out of bounds for array of dimension {ndim}")
        self.axis, self.ndim = axis, ndim


class UFuncTypeError(TypeError):
    pass


class DTypePromotionError(TypeError):
    pass


class ComplexWarning(RuntimeWarning):
    pass


class RankWarning(RuntimeWarning):
    pass


class VisibleDeprecationWarning(UserWarning):
    pass
