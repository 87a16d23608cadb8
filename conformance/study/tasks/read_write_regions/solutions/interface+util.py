from arm_interface_util import Access, BufferStore, Visitor

from bufir.ir import Buffer, For, Stmt
from irtrial.study.toolkit import Interval, extents, interval


def read_write_regions(body: Stmt) -> tuple[dict[Buffer, list[Interval]], dict[Buffer, list[Interval]]]:
    loops: list[For] = []
    reads: dict[Buffer, list[Interval]] = {}
    writes: dict[Buffer, list[Interval]] = {}

    class Detector(Visitor):
        def visit_for(self, node: For) -> None:
            loops.append(node)
            super().visit_for(node)
            loops.pop()

        def visit_access(self, node: Access) -> None:
            node.visit_children(self)
            boxes = writes if isinstance(node, BufferStore) else reads
            box = [
                interval(index, loops) or (0, extent - 1)
                for index, extent in zip(node.indices, extents(node.buffer), strict=True)
            ]
            boxes[node.buffer] = [
                (min(old[0], new[0]), max(old[1], new[1]))
                for old, new in zip(boxes.get(node.buffer, box), box, strict=True)
            ]

    Detector().visit_stmt(body)
    return reads, writes
