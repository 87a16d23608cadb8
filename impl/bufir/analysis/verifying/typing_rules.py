"""The type rules of expressions and accesses. Each looks at one node and trusts its children."""

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir import BOOL, HANDLE, DType, Expr
from bufir.ir.dtype import INTEGER_KINDS, NUMBER_KINDS, OPERAND_KINDS, Kind

_KINDS_TAKEN: dict[type[ir.Binary], tuple[Kind, ...]] = {
    **dict.fromkeys((ir.Add, ir.Sub, ir.Mul, ir.Div), NUMBER_KINDS),
    **dict.fromkeys((ir.Mod, ir.FloorDiv, ir.FloorMod, ir.ShiftLeft, ir.ShiftRight), INTEGER_KINDS),
    **dict.fromkeys((ir.Min, ir.Max, ir.EQ, ir.NE, ir.LT, ir.LE, ir.GT, ir.GE), OPERAND_KINDS),
    **dict.fromkeys((ir.BitAnd, ir.BitOr, ir.BitXor), (*INTEGER_KINDS, "bool")),
    **dict.fromkeys((ir.And, ir.Or), ("bool",)),
}


def mismatch(message: str) -> IRError:
    return IRError(codes.TYPE_MISMATCH, message)


def expect_type(expr: Expr, wanted: DType | None, role: str) -> None:
    if expr.dtype is not wanted:
        raise mismatch(f"{role} must be {wanted}, not {expr.dtype}")


def expect_scalar_integer(expr: Expr, role: str) -> None:
    if not expr.dtype.is_integer or expr.dtype.lanes != 1:
        raise mismatch(f"{role} must be a scalar integer, not {expr.dtype}")


def check_access(access: ir.Load | ir.Store) -> None:
    buffer, indices, predicate = access.buffer, access.indices, access.predicate
    if len(indices) != len(buffer.shape):
        raise IRError(codes.RANK_MISMATCH, f"`{buffer.name}` has {len(buffer.shape)} axes, but {len(indices)} indices")
    for position, index in enumerate(indices, 1):
        if not index.dtype.is_integer:
            raise mismatch(f"an index of `{buffer.name}` must be an integer, not {index.dtype}")
        if index.dtype.lanes != 1 and position != len(indices):
            raise mismatch(f"only the last index of `{buffer.name}` may be a vector")
    dtype = ir.access_type(buffer, indices)
    if predicate is not None:
        expect_type(predicate, BOOL.with_lanes(dtype.lanes), "the predicate")
    if isinstance(access, ir.Store):
        expect_type(access.value, dtype, f"a value stored to `{buffer.name}`")


def check_expr(node: Expr) -> None:
    if isinstance(node, ir.Binary):  # ahead of the `match`, which takes five times as long
        left, right = node.a.dtype, node.b.dtype
        if left is not right or left.kind not in _KINDS_TAKEN[type(node)]:
            raise mismatch(f"`{node.symbol}` does not take {left} and {right}")
        return
    dtype = node.dtype
    match node:
        case ir.Load():
            check_access(node)
        case ir.IntImm():
            if dtype.lanes != 1 or dtype.is_float or dtype is HANDLE:
                raise mismatch(f"an integer constant cannot be {dtype}")
            if not dtype.min_int <= node.value <= dtype.max_int:
                raise IRError(codes.LITERAL_OUT_OF_RANGE, f"{dtype} cannot hold {node.value}")
        case ir.FloatImm() if dtype.lanes != 1 or not dtype.is_float:
            raise mismatch(f"a float constant cannot be {dtype}")
        case ir.Cast(value):
            if not {dtype.kind, value.dtype.kind} <= {*OPERAND_KINDS} or dtype.lanes != value.dtype.lanes:
                raise mismatch(f"cannot cast {value.dtype} to {dtype}")
        case ir.Reinterpret(value):
            if not (dtype.fills_its_bytes and value.dtype.fills_its_bytes) or dtype.size != value.dtype.size:
                raise mismatch(f"cannot reinterpret {value.dtype} as {dtype}")
        case ir.Call():
            _check_call(node)
        case ir.Conditional(condition, then, otherwise):
            if condition.dtype is not BOOL:
                expect_type(condition, BOOL.with_lanes(dtype.lanes), "the condition")
            if dtype is HANDLE or then.dtype is not otherwise.dtype:
                raise mismatch(f"cannot choose between {then.dtype} and {otherwise.dtype}")
        case ir.Not() if not dtype.is_bool:
            raise mismatch(f"`not` does not take {dtype}")
        case ir.Let(var, value):
            expect_type(value, var.dtype, f"the value of `{var.name}`")
            if HANDLE in (dtype, var.dtype):
                raise mismatch("only a let statement can bind or yield a handle")
        case ir.Ramp() | ir.Broadcast() | ir.Shuffle():
            _check_vector(node)


def _check_call(call: ir.Call) -> None:
    if call.name not in ir.INTRINSICS:
        raise IRError(codes.UNSUPPORTED_CONSTRUCT, f"there is no function `{call.name}`")
    intrinsic, operands = call.intrinsic, [arg.dtype for arg in call.args]
    if not (operands or intrinsic.arity or intrinsic.result or call.dtype is HANDLE):
        return
    result = intrinsic.result_type(operands)
    if result is None:
        raise mismatch(f"`{call.name}` does not take ({', '.join(map(str, operands))})")
    expect_type(call, result, f"the result of `{call.name}`")


def _check_vector(node: ir.Ramp | ir.Broadcast | ir.Shuffle) -> None:
    if node.dtype.kind == "handle":
        raise mismatch("there are no vectors of handles")
    if isinstance(node, ir.Shuffle):
        if any(vector.dtype.scalar is not node.dtype.scalar for vector in node.vectors):
            raise mismatch("the vectors of a shuffle must have one element type")
        lanes = sum(vector.dtype.lanes for vector in node.vectors)
        if not all(0 <= pick < lanes for pick in node.picks):
            raise mismatch(f"a shuffle of {lanes} lanes cannot pick {list(node.picks)}")
    elif node.lanes < 2:
        raise mismatch("a vector needs at least 2 lanes")
    elif isinstance(node, ir.Broadcast):
        expect_type(node.value, node.dtype.scalar, "a broadcast value")
    else:
        expect_scalar_integer(node.base, "the base of a ramp")
        expect_type(node.stride, node.base.dtype, "the stride of this ramp")
