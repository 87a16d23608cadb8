"""The entry function's arguments. Arrays are copied into storage of the oracle's own, and back at the end."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle import floats
from irtrial.oracle.buffers import Ban, Layout, Pointer
from irtrial.oracle.machine import Machine, located
from irtrial.oracle.memory import Storage, loose_marks

Param = ir.Var | ir.Buffer
Array = NDArray[Any]


class Arguments:
    """Checks `args` against the parameters, and gives the size variables their values."""

    def __init__(self, function: ir.Function, args: Sequence[Any], m: Machine) -> None:
        if len(args) != len(function.params):
            message = f"`{function.name}` takes {len(function.params)} arguments, not {len(args)}"
            raise IRError(codes.BAD_ARGUMENT, message, function.span)
        self._domain = m.domain
        given = dict(zip(function.params, args, strict=True))
        self.arrays = {param: _array(param, arg) for param, arg in given.items() if _is_memory(param)}
        self.pointers = _pointers(self.arrays)
        self.values = [self.pointers.get(param) or _value(param, arg) for param, arg in given.items()]
        for param, value in zip(function.params, self.values, strict=True):
            if isinstance(param, ir.Var):
                m.define(param, value)
        self._check_layouts(function, m)
        for param, array in self.arrays.items():
            self.held(param)[...] = array
            if not self.pointers[param].storage.is_all_known():
                self._lanes(param, self.pointers[param].storage.marks, f"u{array.itemsize}")[...] = 0

    def held(self, param: Param) -> Array:
        """The oracle's copy of an array."""
        return self._lanes(param, self.pointers[param].storage.data, self.arrays[param].dtype)

    def loose(self, param: Param) -> Iterator[tuple[tuple[int, ...], float]]:
        """The elements that are intervals. Any without definite bits must be a whole float of the array's own type."""
        array, pointer = self.arrays[param], self.pointers[param]
        dtype = ir.type_of_array(array.dtype) if param.dtype is ir.HANDLE else param.dtype.scalar
        assert dtype
        if pointer.storage.is_all_known():
            return
        marks = self._lanes(param, pointer.storage.marks, f"u{array.itemsize}")
        # What a changed meaning of a store has made uninitialised again comes out as it last was.
        unusual = (marks != 0) & (~marks != 0)
        if dtype.is_float and not pointer.storage.loose:
            unusual &= marks != np.frombuffer(loose_marks(dtype), marks.dtype)[0]
        for index in np.argwhere(unusual).tolist() if unusual.any() else ():
            address = pointer.address + sum([i * stride for i, stride in zip(index, array.strides, strict=True)])
            try:
                yield tuple(index), pointer.storage.read(self._domain, address, dtype, f"the output `{param.name}`")
            except IRError as error:
                raise located(error, param) from None

    def lacks_mark(self, param: Param, mark: int) -> Array:
        """For each element, whether none of its bytes has this mark."""
        marks, array = self.pointers[param].storage.marks, self.arrays[param]
        if self.pointers[param].storage.is_all_known():
            return np.broadcast_to(True, array.shape)
        return np.asarray((self._lanes(param, marks, np.dtype((np.uint8, array.itemsize))) != mark).all(axis=-1))

    def copy_back(self) -> None:
        for param in self.arrays:
            list(self.loose(param))
        for param, array in self.arrays.items():
            if array.flags.writeable:
                array[...] = self.held(param)

    def _lanes(self, param: Param, memory: bytearray, dtype: Any) -> Array:
        array = self.arrays[param]
        if not array.size:
            return np.empty(array.shape, dtype)
        return np.ndarray(array.shape, dtype, memory, self.pointers[param].address, array.strides)

    def _check_layouts(self, function: ir.Function, m: Machine) -> None:
        actual = {buffer: _layout(buffer, self.arrays[buffer]) for buffer in function.buffer_params}
        unbound = list(function.size_vars)
        for buffer, layout in actual.items():
            try:
                m.bind_layout(buffer, layout, [var for var in unbound if var in buffer.layout], codes.BAD_ARGUMENT)
            except IRError as error:
                raise located(error, buffer) from None
            unbound = [var for var in unbound if var not in buffer.layout]
        for buffer, layout in actual.items():
            declared = m.layout(buffer)
            if declared.shape != layout.shape:
                raise _refusal(buffer, f"must have shape {declared.shape}, not {layout.shape}")
            if declared.strides != layout.strides and not declared.steps_like(layout):
                raise _refusal(buffer, f"must have strides {declared.strides} in elements, not {layout.strides}")


def _is_memory(param: Param) -> bool:
    return isinstance(param, ir.Buffer) or param.dtype is ir.HANDLE


def _refusal(param: Param, reason: str) -> IRError:
    return IRError(codes.BAD_ARGUMENT, f"`{param.name}` {reason}", param.span)


def _array(param: Param, arg: Any) -> Array:
    if not isinstance(arg, np.ndarray):
        raise _refusal(param, f"must be a NumPy array, not {type(arg).__name__}")
    if param.dtype is ir.HANDLE:
        if not arg.flags.c_contiguous or not ir.type_of_array(arg.dtype):
            raise _refusal(param, "must be a contiguous array of numbers")
    elif arg.dtype != param.dtype.numpy:
        raise _refusal(param, f"must have dtype {param.dtype.scalar}, not {arg.dtype}")
    if not arg.flags.aligned:
        raise _refusal(param, f"is not aligned for {arg.dtype}")
    return arg


def _layout(buffer: ir.Buffer, array: Array) -> Layout:
    rank, lanes = len(buffer.shape), buffer.dtype.lanes
    if array.ndim < rank or array.shape[rank:] != ((lanes,) if lanes > 1 else ()):
        lane_axis = f" and a last one of {lanes} lanes" if lanes > 1 else ""
        raise _refusal(buffer, f"must have {rank} axes{lane_axis}, but has shape {array.shape}")
    split = lanes > 1 and array.strides[-1] != array.itemsize
    axes = list(zip(array.shape[:rank], array.strides[:rank], strict=True))
    if array.size and (split or any(extent > 1 and stride % buffer.dtype.size for extent, stride in axes)):
        raise _refusal(buffer, f"must have whole elements, which strides of {array.strides} bytes split")
    if any(extent > 1 and stride < 0 for extent, stride in axes):
        raise _refusal(buffer, f"must not have negative strides, but has {array.strides}")
    return Layout(array.shape[:rank], tuple([abs(stride) // buffer.dtype.size for _, stride in axes]), 0)


def _value(param: Param, arg: Any) -> Any:
    dtype = param.dtype
    if dtype.lanes == 1:
        return _scalar(param, arg)
    if _array(param, arg).shape != (dtype.lanes,):
        raise _refusal(param, f"must have shape ({dtype.lanes},), not {arg.shape}")
    return [_scalar(param, lane) for lane in arg]


def _scalar(param: Param, arg: Any) -> Any:
    dtype = param.dtype.scalar
    if dtype.is_float and isinstance(arg, int | float | np.integer | np.floating | dtype.numpy.type):
        with np.errstate(all="ignore"):
            return floats.from_bytes(np.array(arg).astype(dtype.numpy).tobytes(), dtype)
    if (
        dtype.is_float
        or not isinstance(arg, int | np.integer | np.bool_)
        or not dtype.min_int <= int(arg) <= dtype.max_int
    ):
        raise _refusal(param, f"must be a value of type {dtype}, not {arg!r}")
    return bool(arg) if dtype.is_bool else int(arg)


def _pointers(arrays: dict[Param, Array]) -> dict[Param, Pointer]:
    """Arrays that overlap share a storage, and each keeps its alignment."""
    places = []
    for param, array in arrays.items():
        address = array.__array_interface__["data"][0]
        spans = [(extent - 1) * stride for extent, stride in zip(array.shape, array.strides, strict=True)]
        low = address + sum([span for span in spans if span < 0])
        high = address + sum([span for span in spans if span > 0]) + array.itemsize
        places.append((low, high, address, param) if array.size else (address, address, address, param))
    groups: list[list[tuple[int, int, int, Param]]] = []
    for place in sorted(places, key=lambda place: place[0]):
        if not groups or place[0] >= max([high for _, high, _, _ in groups[-1]]):
            groups.append([])
        groups[-1].append(place)
    pointers = {}
    for group in groups:
        base = group[0][0] - group[0][0] % 8
        has_no_gaps = all(arrays[param].flags.c_contiguous for _, _, _, param in group)
        storage = Storage(max([high for _, high, _, _ in group]) - base, is_written=has_no_gaps)
        for low, high, address, param in group:
            ban = Ban(True, codes.BAD_ARGUMENT, f"`{param.name}` is a read-only array")
            bans = () if arrays[param].flags.writeable else (ban,)
            pointers[param] = Pointer(storage, address - base, low - base, high - base, param.name, bans)
    return pointers
