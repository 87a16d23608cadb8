"""The one mutator that every schedule step uses to swap a buffer."""

from dataclasses import replace

from bufir.ir import Block, Buffer, MatchBuffer, Mutator, Stmt, Var


class ReplaceBuffer(Mutator):
    """Puts `new` for `old` at its definition and in loads, stores, regions and match sources.

    The work is keyed on the data variable: its bare uses and its other aliases move to `new.data`. Those
    aliases keep their own shape and dtype. Indices and ranges are not remapped.
    """

    def __init__(self, old: Buffer, new: Buffer) -> None:
        super().__init__()
        self.replacements: dict[Var, tuple[Buffer, Buffer]] = {}
        self.rebuilt: dict[Block, Block] = {}
        """Each block that changed, if only in a descendant, and what it became."""
        self.add(old, new)

    def add(self, old: Buffer, new: Buffer) -> None:
        self.replacements[old.data] = old, new
        # The definition may lie outside the tree in hand.
        self.buffers[old] = new
        self.variables[old.data] = new.data

    def replace_match_target(self, target: Buffer, source: Buffer) -> Buffer:
        """What becomes of a buffer matched from one that is now `source`. It is asked before the block's body."""
        return target

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        old, new = self.replacements.get(buffer.data, (None, buffer))
        if buffer is old:
            return super().visit_buffer_def(new, alloc_data=True)
        alias = super().visit_buffer_def(buffer, alloc_data)
        return alias if alias.scope == new.scope or alias.data is buffer.data else replace(alias, scope=new.scope)

    def visit_match_buffer(self, node: MatchBuffer) -> MatchBuffer:
        source = self.visit_buffer_use(node.source.buffer)
        if source is not node.source.buffer:
            target = self.replace_match_target(node.buffer, source)
            if target is not node.buffer:
                self.add(node.buffer, target)
        return super().visit_match_buffer(node)

    def visit_block(self, node: Block) -> Stmt:
        block = super().visit_block(node)
        if block is not node and isinstance(block, Block):
            self.rebuilt[node] = block
        return block
