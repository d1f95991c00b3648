"""The package as a type checker sees it. At run time, `_names.py` loads each of these at its first use."""

import builtins

from numpy import _arguments as _arguments
from numpy import _hooks as _hooks
from numpy import _names as _names
from numpy import _scalars as _scalars
from numpy import char as char
from numpy import emath as emath
from numpy import exceptions as exceptions
from numpy import fft as fft
from numpy import lib as lib
from numpy import linalg as linalg
from numpy import ma as ma
from numpy import polynomial as polynomial
from numpy import random as random
from numpy import rec as rec
from numpy import strings as strings
from numpy import testing as testing
from numpy import typing as typing
from numpy import version as version
from numpy._binary_files import frombuffer as frombuffer
from numpy._binary_files import fromfile as fromfile
from numpy._binary_files import load as load
from numpy._binary_files import save as save
from numpy._binary_files import savez as savez
from numpy._binary_files import savez_compressed as savez_compressed
from numpy._bits import base_repr as base_repr
from numpy._bits import binary_repr as binary_repr
from numpy._bits import packbits as packbits
from numpy._bits import unpackbits as unpackbits
from numpy._business_days import busday_count as busday_count
from numpy._business_days import busday_offset as busday_offset
from numpy._business_days import is_busday as is_busday
from numpy._creation import arange as arange
from numpy._creation import array as array
from numpy._creation import asanyarray as asanyarray
from numpy._creation import asarray as asarray
from numpy._creation import asarray_chkfinite as asarray_chkfinite
from numpy._creation import ascontiguousarray as ascontiguousarray
from numpy._creation import asfortranarray as asfortranarray
from numpy._creation import astype as astype
from numpy._creation import copy as copy
from numpy._creation import empty as empty
from numpy._creation import empty_like as empty_like
from numpy._creation import eye as eye
from numpy._creation import fromfunction as fromfunction
from numpy._creation import fromiter as fromiter
from numpy._creation import full as full
from numpy._creation import full_like as full_like
from numpy._creation import geomspace as geomspace
from numpy._creation import identity as identity
from numpy._creation import linspace as linspace
from numpy._creation import logspace as logspace
from numpy._creation import ones as ones
from numpy._creation import ones_like as ones_like
from numpy._creation import require as require
from numpy._creation import zeros as zeros
from numpy._creation import zeros_like as zeros_like
from numpy._digits import format_float_positional as format_float_positional
from numpy._digits import format_float_scientific as format_float_scientific
from numpy._dtype import dtype as dtype
from numpy._einsum import einsum as einsum
from numpy._elementwise import allclose as allclose
from numpy._elementwise import angle as angle
from numpy._elementwise import array_equal as array_equal
from numpy._elementwise import array_equiv as array_equiv
from numpy._elementwise import clip as clip
from numpy._elementwise import fix as fix
from numpy._elementwise import imag as imag
from numpy._elementwise import isclose as isclose
from numpy._elementwise import iscomplex as iscomplex
from numpy._elementwise import iscomplexobj as iscomplexobj
from numpy._elementwise import isneginf as isneginf
from numpy._elementwise import isposinf as isposinf
from numpy._elementwise import isreal as isreal
from numpy._elementwise import isrealobj as isrealobj
from numpy._elementwise import nan_to_num as nan_to_num
from numpy._elementwise import real as real
from numpy._elementwise import real_if_close as real_if_close
from numpy._elementwise import round as round
from numpy._elementwise import sinc as sinc
from numpy._elementwise import unwrap as unwrap
from numpy._errstate import errstate as errstate
from numpy._errstate import geterr as geterr
from numpy._errstate import seterr as seterr
from numpy._genfromtxt import genfromtxt as genfromtxt
from numpy._grids import c_ as c_
from numpy._grids import index_exp as index_exp
from numpy._grids import indices as indices
from numpy._grids import ix_ as ix_
from numpy._grids import meshgrid as meshgrid
from numpy._grids import mgrid as mgrid
from numpy._grids import ogrid as ogrid
from numpy._grids import r_ as r_
from numpy._grids import s_ as s_
from numpy._histograms import bincount as bincount
from numpy._histograms import histogram as histogram
from numpy._histograms import histogram2d as histogram2d
from numpy._histograms import histogram_bin_edges as histogram_bin_edges
from numpy._histograms import histogramdd as histogramdd
from numpy._introspection import ScalarType as ScalarType
from numpy._introspection import can_cast as can_cast
from numpy._introspection import common_type as common_type
from numpy._introspection import finfo as finfo
from numpy._introspection import iinfo as iinfo
from numpy._introspection import isdtype as isdtype
from numpy._introspection import isfortran as isfortran
from numpy._introspection import isscalar as isscalar
from numpy._introspection import issubdtype as issubdtype
from numpy._introspection import iterable as iterable
from numpy._introspection import may_share_memory as may_share_memory
from numpy._introspection import min_scalar_type as min_scalar_type
from numpy._introspection import promote_types as promote_types
from numpy._introspection import result_type as result_type
from numpy._introspection import shares_memory as shares_memory
from numpy._introspection import typecodes as typecodes
from numpy._iteration import apply_along_axis as apply_along_axis
from numpy._iteration import apply_over_axes as apply_over_axes
from numpy._iteration import flatiter as flatiter
from numpy._iteration import ndenumerate as ndenumerate
from numpy._iteration import ndindex as ndindex
from numpy._iteration import nditer as nditer
from numpy._iteration import vectorize as vectorize
from numpy._joining import append as append
from numpy._joining import array_split as array_split
from numpy._joining import block as block
from numpy._joining import column_stack as column_stack
from numpy._joining import concatenate as concatenate
from numpy._joining import delete as delete
from numpy._joining import dsplit as dsplit
from numpy._joining import dstack as dstack
from numpy._joining import hsplit as hsplit
from numpy._joining import hstack as hstack
from numpy._joining import insert as insert
from numpy._joining import repeat as repeat
from numpy._joining import resize as resize
from numpy._joining import roll as roll
from numpy._joining import split as split
from numpy._joining import stack as stack
from numpy._joining import tile as tile
from numpy._joining import trim_zeros as trim_zeros
from numpy._joining import unstack as unstack
from numpy._joining import vsplit as vsplit
from numpy._joining import vstack as vstack
from numpy._matrix import asmatrix as asmatrix
from numpy._matrix import matrix as matrix
from numpy._memmap import memmap as memmap
from numpy._nan import nanargmax as nanargmax
from numpy._nan import nanargmin as nanargmin
from numpy._nan import nancumprod as nancumprod
from numpy._nan import nancumsum as nancumsum
from numpy._nan import nanmax as nanmax
from numpy._nan import nanmean as nanmean
from numpy._nan import nanmedian as nanmedian
from numpy._nan import nanmin as nanmin
from numpy._nan import nanpercentile as nanpercentile
from numpy._nan import nanprod as nanprod
from numpy._nan import nanquantile as nanquantile
from numpy._nan import nanstd as nanstd
from numpy._nan import nansum as nansum
from numpy._nan import nanvar as nanvar
from numpy._ndarray import ndarray as ndarray
from numpy._pad import pad as pad
from numpy._poly1d import poly as poly
from numpy._poly1d import poly1d as poly1d
from numpy._poly1d import polyadd as polyadd
from numpy._poly1d import polyder as polyder
from numpy._poly1d import polydiv as polydiv
from numpy._poly1d import polyfit as polyfit
from numpy._poly1d import polyint as polyint
from numpy._poly1d import polymul as polymul
from numpy._poly1d import polysub as polysub
from numpy._poly1d import polyval as polyval
from numpy._poly1d import roots as roots
from numpy._printing import array2string as array2string
from numpy._printing import array_repr as array_repr
from numpy._printing import array_str as array_str
from numpy._printing import get_printoptions as get_printoptions
from numpy._printing import printoptions as printoptions
from numpy._printing import set_printoptions as set_printoptions
from numpy._products import cross as cross
from numpy._products import dot as dot
from numpy._products import inner as inner
from numpy._products import kron as kron
from numpy._products import matmul as matmul
from numpy._products import matvec as matvec
from numpy._products import outer as outer
from numpy._products import tensordot as tensordot
from numpy._products import vdot as vdot
from numpy._products import vecdot as vecdot
from numpy._products import vecmat as vecmat
from numpy._quantiles import median as median
from numpy._quantiles import percentile as percentile
from numpy._quantiles import quantile as quantile
from numpy._reductions import all as all
from numpy._reductions import any as any
from numpy._reductions import argmax as argmax
from numpy._reductions import argmin as argmin
from numpy._reductions import count_nonzero as count_nonzero
from numpy._reductions import cumprod as cumprod
from numpy._reductions import cumsum as cumsum
from numpy._reductions import cumulative_prod as cumulative_prod
from numpy._reductions import cumulative_sum as cumulative_sum
from numpy._reductions import max as max
from numpy._reductions import mean as mean
from numpy._reductions import min as min
from numpy._reductions import prod as prod
from numpy._reductions import ptp as ptp
from numpy._reductions import std as std
from numpy._reductions import sum as sum
from numpy._reductions import var as var
from numpy._scalars import bool_ as bool_
from numpy._scalars import bytes_ as bytes_
from numpy._scalars import character as character
from numpy._scalars import complex64 as complex64
from numpy._scalars import complex128 as complex128
from numpy._scalars import complexfloating as complexfloating
from numpy._scalars import datetime64 as datetime64
from numpy._scalars import flexible as flexible
from numpy._scalars import float16 as float16
from numpy._scalars import float32 as float32
from numpy._scalars import float64 as float64
from numpy._scalars import floating as floating
from numpy._scalars import generic as generic
from numpy._scalars import inexact as inexact
from numpy._scalars import int8 as int8
from numpy._scalars import int16 as int16
from numpy._scalars import int32 as int32
from numpy._scalars import int64 as int64
from numpy._scalars import integer as integer
from numpy._scalars import number as number
from numpy._scalars import object_ as object_
from numpy._scalars import signedinteger as signedinteger
from numpy._scalars import str_ as str_
from numpy._scalars import timedelta64 as timedelta64
from numpy._scalars import uint8 as uint8
from numpy._scalars import uint16 as uint16
from numpy._scalars import uint32 as uint32
from numpy._scalars import uint64 as uint64
from numpy._scalars import unsignedinteger as unsignedinteger
from numpy._scalars import void as void
from numpy._selection import argwhere as argwhere
from numpy._selection import choose as choose
from numpy._selection import compress as compress
from numpy._selection import copyto as copyto
from numpy._selection import extract as extract
from numpy._selection import flatnonzero as flatnonzero
from numpy._selection import nonzero as nonzero
from numpy._selection import piecewise as piecewise
from numpy._selection import place as place
from numpy._selection import put as put
from numpy._selection import put_along_axis as put_along_axis
from numpy._selection import putmask as putmask
from numpy._selection import ravel_multi_index as ravel_multi_index
from numpy._selection import select as select
from numpy._selection import take as take
from numpy._selection import take_along_axis as take_along_axis
from numpy._selection import unravel_index as unravel_index
from numpy._selection import where as where
from numpy._series import convolve as convolve
from numpy._series import correlate as correlate
from numpy._series import diff as diff
from numpy._series import ediff1d as ediff1d
from numpy._series import gradient as gradient
from numpy._series import interp as interp
from numpy._series import trapezoid as trapezoid
from numpy._sets import intersect1d as intersect1d
from numpy._sets import isin as isin
from numpy._sets import setdiff1d as setdiff1d
from numpy._sets import setxor1d as setxor1d
from numpy._sets import union1d as union1d
from numpy._sets import unique as unique
from numpy._sets import unique_all as unique_all
from numpy._sets import unique_counts as unique_counts
from numpy._sets import unique_inverse as unique_inverse
from numpy._sets import unique_values as unique_values
from numpy._shapes import atleast_1d as atleast_1d
from numpy._shapes import atleast_2d as atleast_2d
from numpy._shapes import atleast_3d as atleast_3d
from numpy._shapes import broadcast as broadcast
from numpy._shapes import broadcast_arrays as broadcast_arrays
from numpy._shapes import broadcast_shapes as broadcast_shapes
from numpy._shapes import broadcast_to as broadcast_to
from numpy._shapes import expand_dims as expand_dims
from numpy._shapes import flip as flip
from numpy._shapes import fliplr as fliplr
from numpy._shapes import flipud as flipud
from numpy._shapes import matrix_transpose as matrix_transpose
from numpy._shapes import moveaxis as moveaxis
from numpy._shapes import ndim as ndim
from numpy._shapes import ravel as ravel
from numpy._shapes import reshape as reshape
from numpy._shapes import rollaxis as rollaxis
from numpy._shapes import rot90 as rot90
from numpy._shapes import shape as shape
from numpy._shapes import size as size
from numpy._shapes import squeeze as squeeze
from numpy._shapes import swapaxes as swapaxes
from numpy._shapes import transpose as transpose
from numpy._sorting import argpartition as argpartition
from numpy._sorting import argsort as argsort
from numpy._sorting import digitize as digitize
from numpy._sorting import lexsort as lexsort
from numpy._sorting import partition as partition
from numpy._sorting import searchsorted as searchsorted
from numpy._sorting import sort as sort
from numpy._sorting import sort_complex as sort_complex
from numpy._statistics import average as average
from numpy._statistics import corrcoef as corrcoef
from numpy._statistics import cov as cov
from numpy._text_files import fromstring as fromstring
from numpy._text_files import loadtxt as loadtxt
from numpy._text_files import savetxt as savetxt
from numpy._times import datetime_as_string as datetime_as_string
from numpy._times import datetime_data as datetime_data
from numpy._triangles import diag as diag
from numpy._triangles import diag_indices as diag_indices
from numpy._triangles import diag_indices_from as diag_indices_from
from numpy._triangles import diagflat as diagflat
from numpy._triangles import diagonal as diagonal
from numpy._triangles import fill_diagonal as fill_diagonal
from numpy._triangles import mask_indices as mask_indices
from numpy._triangles import trace as trace
from numpy._triangles import tri as tri
from numpy._triangles import tril as tril
from numpy._triangles import tril_indices as tril_indices
from numpy._triangles import tril_indices_from as tril_indices_from
from numpy._triangles import triu as triu
from numpy._triangles import triu_indices as triu_indices
from numpy._triangles import triu_indices_from as triu_indices_from
from numpy._triangles import vander as vander
from numpy._ufunc import frompyfunc as frompyfunc
from numpy._ufunc import ufunc as ufunc
from numpy._windows import bartlett as bartlett
from numpy._windows import blackman as blackman
from numpy._windows import hamming as hamming
from numpy._windows import hanning as hanning
from numpy._windows import i0 as i0
from numpy._windows import kaiser as kaiser
from numpy.rec import recarray as recarray

__version__: str
pi: float
e: float
euler_gamma: float
inf: float
nan: float
newaxis: None
little_endian: builtins.bool
True_: bool_
False_: bool_

add: ufunc
subtract: ufunc
multiply: ufunc
divide: ufunc
floor_divide: ufunc
remainder: ufunc
fmod: ufunc
power: ufunc
maximum: ufunc
minimum: ufunc
fmax: ufunc
fmin: ufunc
bitwise_and: ufunc
bitwise_or: ufunc
bitwise_xor: ufunc
left_shift: ufunc
right_shift: ufunc
gcd: ufunc
lcm: ufunc
arctan2: ufunc
hypot: ufunc
copysign: ufunc
logaddexp: ufunc
equal: ufunc
not_equal: ufunc
less: ufunc
less_equal: ufunc
greater: ufunc
greater_equal: ufunc
logical_and: ufunc
logical_or: ufunc
logical_xor: ufunc
negative: ufunc
positive: ufunc
absolute: ufunc
sign: ufunc
square: ufunc
reciprocal: ufunc
conjugate: ufunc
invert: ufunc
floor: ufunc
ceil: ufunc
trunc: ufunc
rint: ufunc
fabs: ufunc
sqrt: ufunc
cbrt: ufunc
exp: ufunc
exp2: ufunc
expm1: ufunc
log: ufunc
log2: ufunc
log10: ufunc
log1p: ufunc
sin: ufunc
cos: ufunc
tan: ufunc
arcsin: ufunc
arccos: ufunc
arctan: ufunc
sinh: ufunc
cosh: ufunc
tanh: ufunc
arcsinh: ufunc
arccosh: ufunc
arctanh: ufunc
degrees: ufunc
radians: ufunc
isnan: ufunc
isinf: ufunc
isfinite: ufunc
signbit: ufunc
logical_not: ufunc
float_power: ufunc
logaddexp2: ufunc
heaviside: ufunc
ldexp: ufunc
nextafter: ufunc
spacing: ufunc
divmod: ufunc
modf: ufunc
frexp: ufunc
isnat: ufunc
bitwise_count: ufunc

bool = bool_
int_ = int64
intp = int64
long = int64
longlong = int64
intc = int32
short = int16
byte = int8
uint = uint64
uintp = uint64
ulong = uint64
ulonglong = uint64
uintc = uint32
ushort = uint16
ubyte = uint8
half = float16
single = float32
double = float64
csingle = complex64
cdouble = complex128
longdouble = float64
clongdouble = complex128
abs = absolute
mod = remainder
true_divide = divide
pow = power
conj = conjugate
bitwise_not = invert
bitwise_invert = invert
bitwise_left_shift = left_shift
bitwise_right_shift = right_shift
deg2rad = radians
rad2deg = degrees
asin = arcsin
acos = arccos
atan = arctan
atan2 = arctan2
asinh = arcsinh
acosh = arccosh
atanh = arctanh
amax = max
amin = min
around = round
concat = concatenate
row_stack = vstack
permute_dims = transpose
