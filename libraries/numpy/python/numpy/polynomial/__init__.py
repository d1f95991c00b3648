"""Polynomials whose coefficients run from the constant up."""

import numpy as np
from numpy.polynomial import chebyshev, hermite, legendre, polynomial
from numpy.polynomial.chebyshev import Chebyshev
from numpy.polynomial.hermite import Hermite
from numpy.polynomial.legendre import Legendre
from numpy.polynomial.polynomial import Polynomial

__all__ = ["Chebyshev", "Hermite", "Legendre", "Polynomial", "chebyshev", "hermite", "legendre", "polynomial"]
__getattr__ = np._names.absent_from(__name__)
