"""A tree as its nodes and their fields, which is where encodings differ."""

from bufir import ir
from bufir.ir import Buffer, Expr, Node, Var
from bufir.script.printer.spelling import Names


def node_tree(root: Node) -> str:
    lines: list[str] = []
    names = Names()

    def show(value: object, label: str, indent: int) -> None:
        margin = f"{'  ' * indent}{label}"
        if isinstance(value, ir.Seq):
            value = value.stmts
        if isinstance(value, tuple):
            lines.append(margin.rstrip() or "Seq")
            for item in value:
                show(item, "", indent + 1)
            return
        assert isinstance(value, Node)
        words, children = [type(value).__name__], []
        is_use = isinstance(value, Buffer) and value in names.of
        if isinstance(value, (Var, Buffer)):
            words.append(names[value])
        for name in () if is_use else ir.field_names(type(value)):
            field = getattr(value, name)
            if _holds_nodes(field):
                if not (isinstance(value, Buffer) and name == "data" and field.name == value.name):
                    children.append((name, field))
            elif _is_worth_showing(value, name, field):
                words.append(f"{name}={field.value if isinstance(field, (ir.LoopKind, ir.AxisKind)) else repr(field)}")
        lines.append(margin + " ".join(words) + (f" : {value.dtype}" if isinstance(value, Expr) else ""))
        for name, child in children:
            show(child, f"{name}: ", indent + 1)

    show(root, "", 0)
    return "\n".join(lines)


def _holds_nodes(field: object) -> bool:
    items = field.stmts if isinstance(field, ir.Seq) else field if isinstance(field, tuple) else (field,)
    return bool(items) and isinstance(items[0], Node)


def _is_worth_showing(node: Node, name: str, field: object) -> bool:
    in_heading = (name == "name" and isinstance(node, (Var, Buffer))) or (name == "dtype" and isinstance(node, Expr))
    return not in_heading and field is not None and field is not False and field != () and not isinstance(field, ir.Seq)
