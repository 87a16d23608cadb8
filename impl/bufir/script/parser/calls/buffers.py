"""The calls that define a buffer: parameters, allocations, declarations and matches."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import FLOAT32, HANDLE, INT32, Buffer, DType, Expr, Var
from bufir.ir.build import is_const, new_buffer
from bufir.ir.layout import fits_layout
from bufir.ir.walk import subexpressions
from bufir.script.parser.added_fields import added_fields
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import accesses
from bufir.script.parser.context import MISSING, Context
from bufir.script.parser.expressions import evaluate, operate
from bufir.script.parser.promotion import as_expr, convert
from bufir.script.parser.text.dialect import Dialect
from bufir.script.parser.text.source import syntax_tree
from bufir.script.parser.values import (
    Scalar,
    TypeVariable,
    Value,
    as_dtype,
    as_int,
    as_items,
    as_str,
    expected,
    unsupported,
)

_TAIL = "scope? align? offset_factor? buffer_type? axis_separators? layout?"
_OPTIONS = f"dtype? data? strides? elem_offset? {_TAIL}"
_OPEN_EXTENT = 1 << 40
Options = dict[str, Value]


def _options(call: Arguments, signature: str) -> Options:
    if "type" in call.keywords and "buffer_type" in signature:  # as early releases printed it
        call.keywords.setdefault("buffer_type", call.keywords.pop("type"))
    extend = added_fields(call, Buffer)
    options = call.take_by_name(signature)
    options["extend"] = extend
    # "auto" zeroes the stride of an axis of extent 1, which changes no access that is in bounds.
    if options.get("buffer_type") not in (None, "", "default", "auto"):
        raise unsupported("a `buffer_type` other than `default` or `auto`")
    if options.get("layout") not in (None, "default"):
        raise unsupported("a `layout` other than the default")
    return options


def described(call: Arguments, name: str, options: Options, data: Var | None = None, matched: bool = False) -> Buffer:
    """In the layout of a `matched` buffer, a string declares a variable, and so does an `offset_factor`."""
    context = call.context

    def extent(value: Value, dtype: DType = INT32, is_shape: bool = False) -> Expr:
        if isinstance(value, str) and matched:
            value = _from_string(call, value, dtype, is_shape)
        expr = as_expr(value)
        return expr if matched or fits_layout(expr) else context.bind(f"{name}_extent", expr, call.span)

    shape = tuple([extent(each, is_shape=True) for each in as_items(options["shape"])])
    index_type = shape[0].dtype if shape else INT32
    strides = tuple([extent(each, index_type) for each in as_items(options.get("strides"))])
    offset = options.get("elem_offset")
    if offset is None and matched and as_int(options.get("offset_factor") or 0):
        offset = context.declare(f"{name}_elem_offset", index_type, call.span)
    buffer = Buffer(
        name,
        data or Var(name, dtype=HANDLE, span=call.span),
        FLOAT32 if options.get("dtype") is None else as_dtype(options["dtype"]),
        shape,
        strides,
        extent(0 if offset is None else offset, index_type),
        "global" if options.get("scope") is None else as_str(options["scope"]),
        tuple([as_int(each) for each in as_items(options.get("axis_separators"))]),
        span=call.span,
    )
    return extend(buffer) if callable(extend := options.get("extend")) else buffer


def _from_string(call: Arguments, text: str, dtype: DType, is_shape: bool) -> Value:
    context = call.context
    if not is_shape and text.isidentifier() and text not in context.scope.names:
        return context.declare(text, dtype, call.span)  # TVM makes a new variable for each such stride
    try:
        tree = syntax_tree(text.strip(), "eval")
        assert isinstance(tree, ast.Expression)
        for node in ast.walk(tree):
            if isinstance(node, ast.expr):
                node.lineno, node.col_offset, node.end_lineno, node.end_col_offset = call.span
            if isinstance(node, ast.Name) and node.id not in context.scope.names:
                known = context.unit.global_value(node.id, context.position)
                if known is MISSING or (
                    not isinstance(known, (int, TypeVariable)) and node.id not in ("T", "min", "max")
                ):
                    context.size_vars[node.id] = context.declare(node.id, dtype, call.span)
                    context.scope.define(node.id, context.size_vars[node.id])
    except IRError as error:
        raise IRError(error.code, f"{error.message}, in the extent `{text:.60}`", call.span) from None
    return evaluate(context, tree.body)


def _claim_variables(context: Context, buffer: Buffer) -> tuple[Var, ...]:
    """The declared variables that take their values from `buffer`, in the order of their declarations."""
    order = {
        each: context.unbound.pop(each) for each in buffer.layout if isinstance(each, Var) and each in context.unbound
    }
    return tuple(sorted(order, key=order.__getitem__))


def _own_data(call: Arguments, options: Options) -> Options:
    if options["data"] is not None:
        raise unsupported(f"`data` in `{call.path}`", "declare an alias with `T.decl_buffer`")
    return options


def parameter(call: Arguments, name: str) -> Buffer:
    buffer = described(call, name, _own_data(call, _options(call, f"shape {_OPTIONS}")), matched=True)
    _claim_variables(call.context, buffer)
    return buffer


def _match(call: Arguments, name: str) -> Value:
    context = call.context
    options = _own_data(call, _options(call, f"param shape? {_OPTIONS}"))
    source = options["param"]
    if isinstance(source, ir.Region):
        return _match_region(call, name, source, options)
    if not isinstance(source, Var) or source.dtype is not HANDLE or source not in context.params:
        raise expected("a handle parameter or a region of a buffer", source)
    if context.params[source] is not source:
        raise IRError(codes.REDEFINITION, f"`{source.name}` is matched twice")
    if options["shape"] is None:
        raise call.misused("needs the argument `shape`")
    buffer = context.params[source] = described(call, name, options, source, matched=True)
    _claim_variables(context, buffer)
    return buffer


def _match_region(call: Arguments, name: str, source: ir.Region, options: Options) -> Buffer:
    context = call.context
    if context.statements is not context.block.statements:
        raise unsupported("a `T.match_buffer` of a region that is not directly in a block")
    if options["shape"] is None:
        options["shape"] = tuple([_extent(each) for each in source.ranges])
    options["dtype"] = options["dtype"] or source.buffer.dtype
    if options["scope"] is None:
        options["scope"] = source.buffer.scope
    separators = tuple([as_int(each) for each in as_items(options["axis_separators"])])
    if separators == source.buffer.axis_separators and max(separators, default=0) > len(as_items(options["shape"])):
        options["axis_separators"] = (0,) * len(separators)  # until 2024, TVM copied the source's whatever the rank
    buffer = described(call, name, options, matched=True)
    context.block.matches.append(ir.MatchBuffer(buffer, source, _claim_variables(context, buffer), span=call.span))
    context.windows.add(buffer)
    return buffer


def _extent(part: ir.Range) -> Value:
    if part.stop is None:
        return 1
    length = accesses.constant_difference(part.stop, part.start)
    return ir.Sub(part.stop, convert(part.start, part.stop.dtype)) if length is None else length


def _allocated(call: Arguments, buffer: Buffer) -> Buffer:
    call.context.statements.append(ir.AllocBuffer(buffer, span=call.span))
    return buffer


def _allocate(call: Arguments, name: str) -> Value:
    context = call.context
    options = _own_data(call, _options(call, f"shape {_OPTIONS} annotations?"))
    if call.name in ("alloc_local", "alloc_shared") and options["scope"] is None:
        options["scope"] = call.name.removeprefix("alloc_")
    if options["strides"] == (1,) and len(as_items(options["shape"])) > 1:
        options["strides"] = None  # TVM's `cache_index` prints this for a row-major buffer of any rank
    buffer = described(call, name, options)
    block = context.block
    in_block = call.name == "sblock_alloc_buffer" or (
        call.name == "alloc_buffer" and ".block(" in context.unit.source.text and context.dialect is Dialect.OLD
    )
    # A block allocates on entry, before anything that its body defines has a value.
    has_definitions = block.has_lets or block.matches or context.statements is not block.statements
    if not in_block or (has_definitions and not all(isinstance(each, ir.IntImm) for each in buffer.layout)):
        return _allocated(call, buffer)
    block.allocs.append(buffer)
    return buffer


def _allocate_raw(call: Arguments, name: str) -> Value:
    options = _options(call, "extents dtype scope? condition? annotations?")
    if options["condition"] is not None and not is_const(as_expr(options["condition"]), 1):
        raise unsupported("an allocation with a condition")
    return _allocated(call, described(call, name, options | {"shape": options["extents"]}))


def _allocate_constant(call: Arguments, name: str) -> Value:
    data, dtype, extents, _ = call.take("data dtype extents annotations?")
    values = as_items(data)
    if reduce(int.__mul__, map(as_int, as_items(extents)), 1) != len(values):
        raise IRError(codes.INVALID_LAYOUT, f"the {len(values)} values of `{name}` do not fill its extents")
    buffer = _allocated(call, described(call, name, {"shape": len(values), "dtype": dtype}))
    for index, value in enumerate(values):
        accesses.store(call.context, buffer, index, value, call.span)
    return buffer


def _declare(call: Arguments, name: str) -> Value:
    options = _options(call, f"shape {_OPTIONS.replace('scope?', 'byte_offset? scope?')}")
    if options["data"] is None:
        if call.name != "decl_buffer":  # TVM prints it when `T.reads` names a buffer ahead of its allocation
            call.context.announced.add(buffer := described(call, name, options))
            return buffer
        return _allocated(call, described(call, name, options))
    return _alias(call, name, options)


def _declare_scalar(call: Arguments, name: str) -> Value:
    options = _options(call, "dtype data scope? elem_offset? byte_offset?")
    return Scalar(_alias(call, name, options | {"shape": ()}))


def _alias(call: Arguments, name: str, options: Options) -> Buffer:
    data, shape = options["data"], as_items(options["shape"])
    if len(shape) == 1 and isinstance(shape[0], Expr) and _has_no_value(call, shape[0]):
        # An alias may reach past its memory, against which each access is still checked.
        options["shape"] = convert(min(shape[0].dtype.max_int, _OPEN_EXTENT), shape[0].dtype)
    handle = data.data if isinstance(data, Buffer) else as_expr(data)
    if options["byte_offset"] is not None:
        handle = accesses.shifted(handle, as_expr(options["byte_offset"]), call.span)
    var = handle if isinstance(handle, Var) else call.context.bind(f"{name}_data", handle, call.span)
    return _declared(call, described(call, name, options, var))


def _has_no_value(call: Arguments, extent: Expr) -> bool:
    """TVM's `SplitHostDevice` does not pass a device kernel the variables that only its flat shapes use."""
    context = call.context
    if (
        not context.definition
        or not extent.dtype.is_integer
        or context.unbound.keys().isdisjoint(subexpressions(extent))
    ):
        return False
    below = [node for node in context.definition.body if node.lineno > call.span.line]
    return not any(
        isinstance(each, ast.Attribute) and each.attr == "match_buffer" for node in below for each in ast.walk(node)
    )


def _declared(call: Arguments, buffer: Buffer) -> Buffer:
    call.context.statements.append(ir.DeclBuffer(buffer, span=call.span))
    return buffer


def reshaped(source: Buffer, call: Arguments, name: str) -> Value:
    """`A.view(4, -1)` or `A.view("int8")`: an alias with another shape or another type."""

    def apply(operator: ast.operator, a: Value, b: Value) -> Value:
        plain = [each.value if isinstance(each, ir.IntImm) and each.dtype is INT32 else each for each in (a, b)]
        return operate(call.context, operator, plain[0], plain[1], call.span)

    def product(extents: list[Value]) -> Value:
        return reduce(lambda a, b: apply(ast.Mult(), a, b), extents) if extents else 1

    accesses.require_own_layout(call.context, source)
    if call.keywords.pop("layout", None) not in (None, "default"):
        raise unsupported("a `layout` other than the default")
    shape, dtype = call.take_all(), source.dtype
    offset: Value = source.elem_offset
    retypes = len(shape) == 1 and isinstance(shape[0], str)
    if source.strides and (retypes or len(shape) != len(source.shape)):
        raise IRError(codes.INVALID_VIEW, f"the layout of `{source.name}` does not allow this view")
    if retypes:
        dtype, shape = as_dtype(shape[0]), list[Value](source.shape or [1])
        small, large = sorted((dtype.size, source.dtype.size))
        operator = ast.FloorDiv() if dtype.size > source.dtype.size else ast.Mult()
        is_aligned = isinstance(offset, ir.IntImm) and offset.value % (large // small) == 0
        if large % small or (isinstance(operator, ast.FloorDiv) and not is_aligned):
            raise IRError(codes.VIEW_MISALIGNED, f"`{source.name}` does not divide into elements of {dtype}")
        shape[-1], offset = apply(operator, shape[-1], large // small), apply(operator, offset, large // small)
    elif shape.count(-1) == 1:
        known = product([each for each in shape if each != -1])
        shape[shape.index(-1)] = apply(ast.FloorDiv(), product(list(source.shape)), known)
    options = {"shape": tuple(shape), "dtype": dtype, "elem_offset": offset, "scope": source.scope}
    return _declared(call, replace(described(call, name, options, source.data), strides=source.strides))


def scalar(call: Arguments, name: str) -> Value:
    dtype, scope = call.take("dtype? scope?")
    scope = "shared" if call.name == "shared_scalar" else scope or "local"
    return new_scalar(call.context, name, as_dtype(dtype or FLOAT32), call.span, as_str(scope))


def new_scalar(context: Context, name: str, dtype: DType, span: Span, scope: str = "local") -> Scalar:
    buffer = replace(new_buffer(name, dtype, (), scope), span=span)
    context.statements.append(ir.AllocBuffer(buffer, span=span))
    return Scalar(buffer)


DEFINERS: dict[str, Callable[[Arguments, str], Value]] = {
    **dict.fromkeys(("T.alloc_buffer", "T.sblock_alloc_buffer", "T.alloc_local", "T.alloc_shared"), _allocate),
    **dict.fromkeys(("T.decl_buffer", "T.Buffer", "T.buffer", "T.buffer_decl"), _declare),
    **dict.fromkeys(("T.alloc_scalar", "T.local_scalar", "T.shared_scalar"), scalar),
    "T.decl_scalar": _declare_scalar,
    "T.allocate": _allocate_raw,
    "T.allocate_const": _allocate_constant,
    "T.match_buffer": _match,
}
