"""Calling a function that TVM built on the harness's own arrays, so that overlaps and guard bands are kept."""

import ctypes
from collections.abc import Callable
from typing import Any

import tvm_ffi

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.cases.inputs.values import Array
from irtrial.plugins.tvm.statements import ASSERTION
from irtrial.runner.implementation import Unsupported

_CPU = 1
_CAPSULE_NAME = b"dltensor"
_Deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)


class _ManagedTensor(ctypes.Structure):
    """DLPack's `DLManagedTensor`. NumPy's own export has no vector elements and no offset."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
        ("manager", ctypes.c_void_p),
        ("deleter", _Deleter),
    )


_held: dict[int, _ManagedTensor] = {}
"""By address, until TVM calls the deleter."""


def _forget(address: int) -> None:
    del _held[address]


_release = _Deleter(_forget)


def call(function: Callable[..., Any], entry: ir.Function, *arguments: Any) -> Any:
    values = dict(zip(entry.params, arguments, strict=True))
    converted = [
        _tensor(param, value, _offset(param, values)) if isinstance(param, ir.Buffer) else _scalar(param, value)
        for param, value in values.items()
    ]
    try:
        returned = function(*converted)
    except Exception as error:
        code = codes.ASSERTION_FAILED if ASSERTION in str(error) else codes.BAD_ARGUMENT
        raise IRError(code, " ".join(str(error).split())) from None
    if entry.returns and entry.returns.is_integer and returned is not None:
        least = entry.returns.min_int  # TVM widens every integer to a signed 64 bits
        return (returned - least) % (1 << entry.returns.bits) + least
    return returned


def _scalar(param: ir.Var, value: Any) -> Any:
    if param.dtype is ir.HANDLE:
        return ctypes.c_void_p(value.ctypes.data)
    return ctypes.c_int64(value).value if param.dtype.is_integer else value


def _offset(buffer: ir.Buffer, values: dict[ir.Var | ir.Buffer, Any]) -> int:
    match buffer.elem_offset:
        case ir.IntImm(value):
            return value
        case ir.Var() as var:
            return int(values.get(var, 0))
    raise Unsupported(f"the offset of `{buffer.name}` is neither a constant nor a variable, so it cannot be passed")


def _tensor(buffer: ir.Buffer, array: Array, offset: int) -> Any:
    dtype, rank = buffer.dtype, len(buffer.shape)
    integers = ctypes.c_int64 * rank
    strides = [stride // dtype.size for stride in array.strides[:rank]]
    if not array.size:  # NumPy's then mean nothing, but TVM checks them
        strides = [each.value if isinstance(each, ir.IntImm) else 1 for each in buffer.strides]
    tensor = _ManagedTensor(
        data=array.ctypes.data - offset * dtype.size,
        device_type=_CPU,
        ndim=rank,
        code=tvm_ffi.dtype(dtype.name).type_code,
        bits=dtype.bits,
        lanes=dtype.lanes,
        shape=integers(*array.shape[:rank]),
        strides=integers(*strides) if buffer.strides else None,
        byte_offset=offset * dtype.size,
        deleter=_release,
    )
    _held[ctypes.addressof(tensor)] = tensor
    return tvm_ffi.from_dlpack(_new_capsule(ctypes.addressof(tensor), _CAPSULE_NAME, None))
