"""Copying a learner's state aside and back. A state is an array, or a tuple of arrays and constants."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from cuelab.modelcore.patterns import Array


def _arrays(state: Any) -> list[Array]:
    if isinstance(state, tuple):
        return [array for part in state for array in _arrays(part)]
    return [state] if isinstance(state, np.ndarray) else []


def size_of(state: Any) -> int:
    """In bytes."""
    return sum(array.nbytes for array in _arrays(state))


def transfer(state: Any, memory: Array, back: bool) -> None:
    """Copy the state into `memory`, or `back` from it."""
    for array in _arrays(state):
        kept, memory = memory[: array.nbytes].view(array.dtype).reshape(array.shape), memory[array.nbytes :]
        np.copyto(array, kept) if back else np.copyto(kept, array)


def _stretches(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    """Where each array starts, and its bytes. A strided view is left out: it belongs to another array."""
    if isinstance(kind, types.BaseTuple):
        for part in zip(kind, cgutils.unpack_tuple(builder, value), strict=True):
            yield from _stretches(context, builder, *part)
    elif isinstance(kind, types.Array) and kind.layout in "CF" and kind.mutable:
        array = context.make_array(kind)(context, builder, value)
        yield builder.bitcast(array.data, cgutils.voidptr_t), builder.mul(array.nitems, array.itemsize)


@intrinsic
def _size_of(typing_context: Any, state: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total = cgutils.intp_t(0)
        for _, size in _stretches(context, builder, state, values[0]):
            total = builder.add(total, size)
        return total

    return types.intp(state), emit


@intrinsic
def _transfer(typing_context: Any, state: Any, memory: Any, back: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kept = context.make_array(memory)(context, builder, values[1]).data
        for own, size in _stretches(context, builder, state, values[0]):
            cgutils.raw_memcpy(
                builder, builder.select(values[2], own, kept), builder.select(values[2], kept, own), size, 1
            )
            kept = builder.gep(kept, [size])
        return context.get_dummy_value()

    return types.none(state, memory, types.boolean), emit


overload(size_of, inline="always", strict=False)(lambda state: lambda state: _size_of(state))
overload(transfer, inline="always", strict=False)(
    lambda state, memory, back: lambda state, memory, back: _transfer(state, memory, back)
)
