"""Flat listings of a tree, for questions too small for a visitor."""

from collections.abc import Callable, KeysView, Sequence, Set
from functools import wraps
from typing import TypeVar

from bufir import seams
from bufir.ir.access import Load, Store
from bufir.ir.expr import Binary, IntImm, Var
from bufir.ir.fields import bodies, is_extension, is_extension_class
from bufir.ir.node import Expr, Stmt
from bufir.ir.stmt import Block, For, Seq
from bufir.ir.visitor import Visitor
from bufir.recursion import deep_recursion, deep_threads

_Listing = TypeVar("_Listing")


def _kept_by_bodies(find: Callable[[Stmt], _Listing]) -> Callable[[Stmt], _Listing]:
    name = find.__name__

    @wraps(find)
    def listing(root: Stmt) -> _Listing:
        if type(root) is not Seq:
            return find(root)
        if name not in root.listings:
            root.listings[name] = find(root)
        return root.listings[name]  # type: ignore[no-any-return]

    return listing


@_kept_by_bodies
def statements(root: Stmt) -> Sequence[Stmt]:
    """Every statement in `root` but the `Seq`s, in source order. It skips expressions, so it is quick."""
    found, pending = [], [root]
    while pending:
        stmt = pending.pop()
        if type(stmt) is Seq:
            pending += stmt.stmts[::-1]
        else:
            found.append(stmt)
            if type(stmt) is For:
                pending += stmt.body.stmts[::-1]
            elif not isinstance(stmt, Store):
                pending += bodies(stmt)[::-1]
    return tuple(found)


@_kept_by_bodies
def statement_classes(root: Stmt) -> frozenset[type[Stmt]]:
    return frozenset(map(type, statements(root)))


@_kept_by_bodies
def blocks(root: Stmt) -> Sequence[Block]:
    return tuple([each for each in statements(root) if isinstance(each, Block)])


def holds(root: Stmt, *classes: type) -> bool:
    """Whether any statement or expression in `root` is of one of these classes."""
    return bool(classes) and any(issubclass(each, classes) for each in _classes_for(root, classes))


def _classes_for(root: Stmt, wanted: tuple[type, ...]) -> Set[type]:
    found = statement_classes(root)
    return found if all(issubclass(each, Stmt) for each in wanted) else {*found, *map(type, subexpressions(root))}


def is_concurrent(root: Stmt) -> bool:
    """Whether anything in `root` starts threads."""
    return holds(root, *seams.CONCURRENCY)


class _Lister(Visitor):
    def __init__(self) -> None:
        self.found: list[Expr] = []

    def visit_expr(self, node: Expr) -> None:
        self.found.append(node)
        if type(node) is Var or type(node) is IntImm:
            pass
        elif isinstance(node, Binary):
            self.visit_expr(node.a)
            self.visit_expr(node.b)
        elif isinstance(node, Load):
            node.visit_children(self)
        else:
            Visitor.visit_expr(self, node)


def subexpressions(root: Expr | Stmt) -> Sequence[Expr]:
    """Every expression in `root`, each ahead of its operands."""
    if not deep_threads:
        return deep_recursion(subexpressions)(root)
    if not isinstance(root, Expr):
        return _expressions_in(root)
    lister = _Lister()
    lister.visit_expr(root)
    return lister.found


@_kept_by_bodies
def _expressions_in(root: Stmt) -> Sequence[Expr]:
    lister = _Lister()
    lister.visit_stmt(root)
    return tuple(lister.found)


def accesses(root: Stmt) -> list[Load | Store]:
    """Every load in `root`, and then every store."""
    loads = [each for each in subexpressions(root) if isinstance(each, Load)]
    return [*loads, *[each for each in statements(root) if isinstance(each, Store)]]


def variables(*roots: Expr | Stmt) -> KeysView[Var]:
    """Each variable that an expression in `roots` mentions, once, in order of first use."""
    roots = tuple([root for root in roots if type(root) is not IntImm])
    return dict.fromkeys([each for root in roots for each in subexpressions(root) if isinstance(each, Var)]).keys()


def extension_nodes(root: Stmt) -> list[Expr | Stmt]:
    """It looks at expressions only if an extension has declared a class of them."""
    exprs = subexpressions(root) if any(map(is_extension_class, Expr.__subclasses__())) else ()
    exprs = exprs if any(map(is_extension_class, set(map(type, exprs)))) else ()
    stmts = statements(root) if any(map(is_extension_class, statement_classes(root))) else ()
    return [*filter(is_extension, exprs), *filter(is_extension, stmts)]
