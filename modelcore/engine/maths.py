"""The arithmetic that a model's steps use. Each function takes plain floats, or several side by side."""

import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from cuelab.modelcore.engine import lanes
from cuelab.modelcore.patterns import Array

Function = TypeVar("Function", bound=Callable[..., Any])

# No flag here assumes away NaN or infinity.
OPTIONS = {"error_model": "numpy", "forceinline": True, "fastmath": {"contract", "reassoc", "nsz"}}
IN_WRITTEN_ORDER = OPTIONS | {"fastmath": {"contract"}}


def step(function: Function) -> Function:
    """Let compiled steps call `function`. It stays an ordinary function in Python."""
    return cast(Function, register_jitable(**OPTIONS)(function))


def _for_both(plain: Function, side_by_side: Callable[..., Any]) -> Function:
    overload(plain, jit_options=IN_WRITTEN_ORDER, strict=False)(lambda x: side_by_side if x == lanes.lanes else plain)
    return plain


def _instruction(emit: lanes.Emit, returns: Any = lanes.lanes) -> Callable[[Function], Function]:
    def decorate(plain: Function) -> Function:
        overload(plain, jit_options=OPTIONS, strict=False)(lambda *kinds: None if lanes.lanes in kinds else plain)
        lanes.define(plain, plain.__code__.co_argcount, emit, returns)
        return plain

    return decorate


@_instruction(lanes.emit_where)
def where(condition: float, chosen: float, otherwise: float) -> float:
    """`chosen if condition else otherwise`, for a condition that depends on the parameters."""
    return chosen if condition else otherwise


@_instruction(lanes.emit_anywhere, types.boolean)
def anywhere(condition: float) -> bool:
    """Whether the condition holds for any of the parameter sets being run, to skip work that none needs."""
    return bool(condition)


@_instruction(lanes.emit_first, types.float64)
def first(x: float) -> float:
    return x


@_instruction(lanes.llvm("sqrt"))
def sqrt(x: float) -> float:
    return np.sqrt(x)


@_instruction(lanes.llvm("rint"))
def _nearest_whole(x: float) -> float:
    return np.rint(x)


@_instruction(lanes.emit_power_of_two)
def _power_of_two(whole: float) -> float:
    return 2.0**whole


@_instruction(lanes.emit_exponent)
def _exponent(x: float) -> float:
    return math.frexp(x)[1] - 1.0


@step
def maximum(a: float, b: float) -> float:
    return where(a < b, b, a)


@step
def minimum(a: float, b: float) -> float:
    return where(a > b, b, a)


LN2_HIGH, LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
TAYLOR = tuple(1 / math.factorial(k) for k in range(13))
SMALLEST_NORMAL = float(np.finfo(float).tiny)


def _split(x: float) -> tuple[float, float]:
    """LLVM has no vector exp. e^x = 2^k · e^r with |r| < 0.35, and this gives 2^k and r."""
    bounded = minimum(maximum(x, -708.0), 709.0)
    k = _nearest_whole(bounded * (1 / math.log(2)))
    return _power_of_two(k), (bounded - k * LN2_HIGH) - k * LN2_LOW


register_jitable(**IN_WRITTEN_ORDER)(_split)


def _exp_by_series(x: float) -> float:
    power, r = _split(x)
    r2 = r * r  # the series is grouped so that its terms overlap in time
    r4 = r2 * r2
    low = (1.0 + r) + r2 * (TAYLOR[2] + r * TAYLOR[3])
    middle = (TAYLOR[4] + r * TAYLOR[5]) + r2 * (TAYLOR[6] + r * TAYLOR[7])
    high = (TAYLOR[8] + r * TAYLOR[9]) + r2 * (TAYLOR[10] + r * TAYLOR[11]) + r4 * TAYLOR[12]
    return where(x < -708.0, 0.0, (low + r4 * (middle + r4 * high)) * power)


def _logistic_by_ratio(x: float) -> float:
    # Padé's e^r = (even + odd) / (even − odd) is shorter than the series, and shares the logistic's one division.
    power, r = _split(x)
    r2 = r * r
    r4 = r2 * r2
    even = (1.0 + r2 * (5 / 44)) + r4 * (1 / 792 + r2 * (1 / 665280))
    odd = (0.5 + r2 * (1 / 66)) + r4 * (1 / 15840)
    above = (even + r * odd) * power
    return above / (above + (even - r * odd))


def _log_by_series(x: float) -> float:
    # x = 2^k · m with m near 1, and log m = 2 atanh((m − 1) / (m + 1)).
    k = minimum(_exponent(x * math.sqrt(2)), 1022.0)
    m = x * _power_of_two(-k)
    s = (m - 1.0) / (m + 1.0)
    s2 = s * s
    series = 1 / 19
    for odd in range(17, 0, -2):
        series = series * s2 + 1 / odd
    result = k * LN2_HIGH + (2.0 * s * series + k * LN2_LOW)
    return where(x < SMALLEST_NORMAL, where(x < 0.0, np.nan, -np.inf), where(x == np.inf, np.inf, result))


def exp(x: float) -> float:
    return np.exp(x)


def log(x: float) -> float:
    return np.log(x)


def logistic(x: float) -> float:
    return 1.0 / (1.0 + np.exp(-x))


_for_both(logistic, _logistic_by_ratio)
_for_both(exp, _exp_by_series)
_for_both(log, _log_by_series)


@step
def logit(p: float) -> float:
    return log(p / (1.0 - p))


@step
def dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@step
def differing(pattern: int, other: int) -> int:
    """The cues in which two patterns differ, as a pattern."""
    return np.uint64(pattern ^ other)  # type: ignore[return-value]  # unsigned, which spares numba a check for a negative index


@step
def similarities(per_cue: float, n: int, alike: float = 1.0) -> Array:
    """alike · per_cue^dist(a, b), to be looked up at `differing(a, b)`. 0^0 is 1."""
    table = zeros(1 << n, per_cue)
    table[0] = alike
    for cues in range(1, 1 << n):
        table[cues] = table[cues & (cues - 1)] * per_cue  # from the entry with one cue fewer
    return table


@step
def distance(pattern: int, other: int) -> int:
    """The number of cues in which two patterns differ."""
    cues, count = pattern ^ other, 0
    while cues:
        cues &= cues - 1
        count += 1
    return count


def zeros(shape: int | tuple[int, ...], like: float) -> Array:
    """An array for values that depend on the parameter `like`."""
    return np.zeros(shape)


@overload(zeros, jit_options=OPTIONS, strict=False)
def _zeros(shape: Any, like: Any) -> Any:
    width = lanes.WIDTH if like == lanes.lanes else 1
    if isinstance(shape, types.Integer):
        return lambda shape, like: lanes.view_as(np.zeros((shape, width)), like)
    return lambda shape, like: lanes.view_as(np.zeros((*shape, width)), like)
