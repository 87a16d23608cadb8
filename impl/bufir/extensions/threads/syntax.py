"""Reading threads."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from bufir.extensions.threads.nodes import (
    ActiveMask,
    AllReduce,
    Element,
    Launch,
    Operand,
    ShuffleMode,
    ThreadLoop,
    WarpShuffle,
)
from bufir.ir.build import is_const

if TYPE_CHECKING:
    from bufir.script import Phrase

_REDUCER = "the reducer"
"""No program can spell this name, under which a `reduce_scope` keeps its value."""


class _EnvThread(NamedTuple):
    name: str
    tag: str


@ir.node
class _Reducer(ir.Node):
    combiner: tuple[ir.Expr, ...]
    identities: tuple[ir.Expr, ...]


def read(phrase: Phrase) -> ir.Node | None:
    return _READERS.get(phrase.path, _warp_operation)(phrase)


def _misused(phrase: Phrase, how: str) -> IRError:
    return IRError(codes.CALL_SIGNATURE, f"`{phrase.path}` {how}", phrase.span)


def _items(value: object) -> tuple[object, ...]:
    return value if type(value) is tuple else (value,)


def _thread_binding(phrase: Phrase) -> ir.Stmt:
    start, stop, tag, notes = phrase.take("start stop? thread? annotations?")
    if isinstance(stop, str) and tag is None:
        stop, tag = None, stop
    if tag is None or phrase.form != "for":
        raise _misused(phrase, 'is a loop that names its thread, as in `for x in T.thread_binding(n, "threadIdx.x")`')
    if stop is not None and not is_const(phrase.expr(start), 0):
        raise IRError(codes.INVALID_KERNEL, "a thread-bound loop must start at 0", phrase.span)
    extent = phrase.expr(start if stop is None else stop)
    annotations = phrase.annotations(notes)
    return ThreadLoop(phrase.define_counter(extent), phrase.text(tag), extent, phrase.body(), False, annotations)


def _env_thread(phrase: Phrase) -> ir.Stmt:
    tag, _ = phrase.take("thread_tag dtype?")
    name = phrase.next_name()
    phrase.define(name, _EnvThread(name, phrase.text(tag)))
    return ir.EMPTY


def _launch_thread(phrase: Phrase) -> ir.Stmt:
    thread, count = phrase.take("thread extent")
    extent = phrase.expr(count)
    if isinstance(thread, ir.Var):  # launched already, further out
        thread = phrase.lookup(f"the thread {thread.name}")
    if isinstance(thread, _EnvThread):
        tag, var = thread.tag, phrase.define_counter(extent, thread.name)
        phrase.define(f"the thread {thread.name}", thread)
        phrase.define(phrase.next_name(), var)
    elif isinstance(thread, str) and phrase.form != "for":
        tag, var = thread, phrase.define_counter(extent)
    else:
        raise _misused(phrase, 'takes a tag such as "threadIdx.x", or what `T.env_thread` gave')

    def launch(body: ir.Seq) -> ir.Stmt:
        return ThreadLoop(var, tag, extent, body, is_launched=True)

    return phrase.around_rest(launch) if phrase.form == "call" else launch(phrase.body())


def _comm_reducer(phrase: Phrase) -> ir.Node:
    identities = tuple([phrase.expr(each) for each in _items(phrase.argument(1, "identity"))])
    operands = [Operand(side, at, dtype=each.dtype) for side in (False, True) for at, each in enumerate(identities)]
    return _Reducer(tuple([phrase.expr(each) for each in _items(phrase.apply(0, "combiner", operands))]), identities)


def _reduce_scope(phrase: Phrase) -> ir.Stmt | None:
    reducer = phrase.argument(0, "node")
    if not isinstance(reducer, _Reducer):
        return None
    phrase.define(_REDUCER, reducer)
    return ir.EMPTY if phrase.form == "call" else phrase.body()


def _all_reduce(phrase: Phrase) -> ir.Stmt:
    reducer = phrase.lookup(_REDUCER)
    if not isinstance(reducer, _Reducer):
        raise _misused(phrase, 'needs a `T.attr(T.comm_reducer(...), "reduce_scope", 0)` around it')
    count = len(reducer.identities)
    stated, *given = phrase.arguments.without_dtype().take_all(1)
    if phrase.integer(stated) != count or len(given) < 2 * count + 1:
        raise _misused(phrase, f"takes a count, {count} values as its reducer does, a condition and as many results")
    values, condition, results = given[:count], given[count], given[count + 1 : 2 * count + 1]
    return AllReduce(
        tuple(map(phrase.expr, values)),
        phrase.condition(condition),
        tuple([Element(*phrase.element(each)) for each in results]),
        tuple(map(phrase.expr, given[2 * count + 1 :])),
        tuple([ir.substitute(each, {}) for each in reducer.combiner]),
        tuple([ir.substitute(each, {}) for each in reducer.identities]),
    )


def _warp_operation(phrase: Phrase) -> ir.Node | None:
    """It is a statement, since threads meet in it. Within an expression it goes ahead of the statement in hand."""
    if phrase.assigns_again:
        return None

    def define(dtype: ir.DType) -> ir.Var:
        return ir.Var("lane_value", dtype=dtype) if phrase.form == "value" else phrase.define_var(dtype)

    phrase.evaluate_once().without_dtype()
    stmt: ActiveMask | WarpShuffle
    if phrase.path == "T.tvm_warp_activemask":
        phrase.take("")
        stmt = ActiveMask(define(ir.UINT32))
    else:
        mask, value, lane, width, warp_size = phrase.take("mask value warp_id width warp_size")
        mode = ShuffleMode(phrase.path.removeprefix("T.tvm_warp_shuffle"))
        operands = phrase.expr(mask, ir.UINT32), phrase.expr(value), phrase.expr(lane)
        stmt = WarpShuffle(define(operands[1].dtype), mode, *operands, phrase.integer(width), phrase.integer(warp_size))
    if phrase.form != "value":
        return stmt
    phrase.ahead(stmt)
    return stmt.result


def _call_kernel(phrase: Phrase) -> ir.Stmt:
    keywords = phrase.arguments.keywords
    keywords.pop("ret_ty", None)
    tags = tuple([phrase.text(each) for each in _items(keywords.pop("launch_params", ()))])
    name, *given = phrase.arguments.take_all(1)
    kernel, args = phrase.function(phrase.text(name)), tuple(map(phrase.expr, given))
    count = len(kernel.params)
    if len(args) != count + len(tags):
        raise _misused(phrase, f"takes the {count} arguments of `{kernel.name}`, then one for each of `launch_params`")
    return Launch(tags, args[count:], ir.Seq((ir.Invoke(kernel.name, args[:count], span=phrase.span),)))


_READERS: dict[str, Callable[[Phrase], ir.Node | None]] = {
    "T.thread_binding": _thread_binding,
    "T.env_thread": _env_thread,
    "T.launch_thread": _launch_thread,
    "T.comm_reducer": _comm_reducer,
    "T.attr": _reduce_scope,
    "T.tvm_thread_allreduce": _all_reduce,
    "T.call_ffi_kernel": _call_kernel,
}
