"""The exceptions and warnings of pandas."""


class EmptyDataError(ValueError):
    pass


class ParserError(ValueError):
    pass


class MergeError(ValueError):
    pass


class IntCastingNaNError(ValueError):
    pass


class OutOfBoundsDatetime(ValueError):
    pass


class OutOfBoundsTimedelta(ValueError):
    pass


class DuplicateLabelError(ValueError):
    pass


class NullFrequencyError(ValueError):
    pass


class UnsupportedFunctionCall(ValueError):
    pass


class DateParseError(ValueError):
    pass


class DataError(Exception):
    pass


class IndexingError(Exception):
    pass


class InvalidIndexError(Exception):
    pass


class SpecificationError(Exception):
    pass


class UnsortedIndexError(KeyError):
    pass


class IncompatibleFrequency(TypeError):
    pass


class DatabaseError(OSError):
    pass


class UndefinedVariableError(NameError):
    pass


class ChainedAssignmentError(Warning):
    pass


class DtypeWarning(Warning):
    pass


class ParserWarning(Warning):
    pass


class PerformanceWarning(Warning):
    pass


class PandasChangeWarning(Warning):
    pass


class OptionError(AttributeError, KeyError):
    pass


class Pandas4Warning(PandasChangeWarning, DeprecationWarning):
    pass
