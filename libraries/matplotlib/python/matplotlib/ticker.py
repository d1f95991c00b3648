"""Where ticks go, and what they say."""

from matplotlib._formatters import (
    EngFormatter,
    FixedFormatter,
    FormatStrFormatter,
    Formatter,
    FuncFormatter,
    LogFormatter,
    LogFormatterExponent,
    LogFormatterMathtext,
    LogFormatterSciNotation,
    NullFormatter,
    PercentFormatter,
    ScalarFormatter,
    StrMethodFormatter,
)
from matplotlib._lacking import lacking_in
from matplotlib._locators import (
    AutoLocator,
    AutoMinorLocator,
    FixedLocator,
    IndexLocator,
    LinearLocator,
    Locator,
    LogLocator,
    MaxNLocator,
    MultipleLocator,
    NullLocator,
    SymmetricalLogLocator,
)

__all__ = [
    "AutoLocator", "AutoMinorLocator", "EngFormatter", "FixedFormatter", "FixedLocator", "FormatStrFormatter",
    "Formatter", "FuncFormatter", "IndexLocator", "LinearLocator", "Locator", "LogFormatter", "LogFormatterExponent",
    "LogFormatterMathtext", "LogFormatterSciNotation", "LogLocator", "MaxNLocator", "MultipleLocator", "NullFormatter",
    "NullLocator", "PercentFormatter", "ScalarFormatter", "StrMethodFormatter", "SymmetricalLogLocator",
]  # fmt: skip
__getattr__ = lacking_in(__name__)
