format: 1
arm: explicit+util
written_by: model
attempts:
  needless-fill:
    edits:
    - old: |2
            before = [stmt for tile in tiles for stmt in (AllocBuffer(tile.buffer), tile.copy_in())]
      new: |2
            before: list[Stmt] = []
            for tile in tiles:
                before.append(AllocBuffer(tile.buffer))
                if needs_fill(nest, tile):
                    before.append(tile.copy_in())
    - old: |2


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
      new: |2


        def in_lane(expr: Expr, lane: int) -> Expr:
            """One lane of `expr`, or all of `expr` if it cannot be taken apart."""
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Binary) and expr.dtype.lanes > 1:
                a, b = in_lane(expr.a, lane), in_lane(expr.b, lane)
                if a.dtype is b.dtype:
                    return type(expr)(a, b)
            return expr


        class Trace(Visitor):
            """Follows a nest through its iterations, to see what becomes of the old values in a tile.

            A site's box cannot tell: the site may skip elements of it, may not run, or may come after a read.
            """

            def __init__(self, nest: Stmt, tile: Tile) -> None:
                self.source = tile.source
                # The elements that may still hold their old values.
                self.old = frozenset(product(*(range(low, high + 1) for low, high in tile.box)))
                self.reads_old = False
                self.counters: dict[Var, Expr] = {}
                self.steps = 0
                self.visit_stmt(nest)

            def constant(self, expr: Expr) -> int | None:
                bounds = interval(substitute(expr, self.counters), ())
                return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None

            def visit_for(self, node: For) -> None:
                if not any(site.buffer is self.source for site in SiteFinder(node).sites):
                    return
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                at, stop = self.constant(node.start), self.constant(node.stop)
                if at is not None and stop is not None:
                    while at < stop and self.old and self.steps < MAX_STEPS:
                        self.steps += 1
                        self.counters[node.var] = IntImm(at, dtype=node.var.dtype)
                        self.visit_stmt(node.body)
                        at += 1
                    if at >= stop:
                        return
                # Of the iterations that are not followed, the reads count and the writes do not.
                self.counters.pop(node.var, None)
                before = self.old
                self.visit_stmt(node.body)
                self.old = before

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                before = self.old
                self.visit_stmt(node.then)
                after_then, self.old = self.old, before
                self.visit_stmt(node.otherwise)
                self.old |= after_then

            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                if node.buffer is not self.source:
                    return
                for lane in range(node.indices[-1].dtype.lanes if node.indices else 1):
                    at = tuple(self.constant(in_lane(index, lane)) for index in node.indices)
                    if isinstance(node, BufferLoad):
                        self.reads_old |= at in self.old or (None in at and bool(self.old))
                    elif node.predicate is None:
                        self.old -= {at}


        def needs_fill(nest: Stmt, tile: Tile) -> bool:
            """Whether an old value may be read, by the nest or by the copy back."""
            trace = Trace(nest, tile)
            return trace.reads_old or bool(trace.old)


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            INT32,
            AllocBuffer,
            Binary,
            Broadcast,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Ramp,
            Seq,
            Stmt,
            Var,
            substitute,
        )
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval, mul

        MAX_STEPS = 10_000
        """The most iterations that are followed to prove a fill needless."""
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
        The first copy is skipped if the loop is sure to replace every element without reading its old value.
  slow-scratch:
    edits:
    - old: |2
            for stmt in function.body.stmts:
                body += staged(stmt, function.buffer_params) if isinstance(stmt, For) else [stmt]
      new: |2
            stmts = function.body.stmts
            for at, stmt in enumerate(stmts):
                body += staged(stmt, function.buffer_params, Seq(stmts[:at])) if isinstance(stmt, For) else [stmt]
    - old: |
        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
            tiles = choose_tiles(nest, params)
      new: |
        def staged(nest: Stmt, params: Sequence[Buffer], earlier: Seq) -> list[Stmt]:
            tiles = choose_tiles(nest, params, earlier)
    - old: |2
            for param in params:
                tile = make_tile(param, [site for site in sites if site.buffer is param])
      new: |2
            for source in (*params, *allocations(earlier)):
                tile = make_tile(source, [site for site in sites if site.buffer is source])
                if tile is not None and source not in params:
                    tile = restricted(tile, nest, earlier)
    - old: |
        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
      new: |
        def restricted(tile: Tile, nest: Stmt, earlier: Seq) -> Tile | None:
            """An allocation's tile, copying only elements that are sure to have values, if those are enough."""
            valued = Trace(earlier, tile.source, tile.box).written
            inside = Trace(nest, tile.source, tile.box)
            if not inside.needed <= valued:
                return None
            return replace(tile, incoming=valued, outgoing=valued | inside.written)


        def allocations(code: Seq) -> list[Buffer]:
            """The buffers of constant shape that are allocated at the top of `code`."""
            buffers = [stmt.buffer for stmt in code.stmts if isinstance(stmt, AllocBuffer)]
            return [buffer for buffer in buffers if all(isinstance(extent, IntImm) for extent in buffer.shape)]


        def choose_tiles(nest: Stmt, params: Sequence[Buffer], earlier: Seq) -> list[Tile]:
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, points(box), points(box))
    - old: |2
                return self.sweep(lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at))))
      new: |2
                return self.sweep(
                    self.outgoing, lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at)))
                )
    - old: |2
                return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))
      new: |2
                return self.sweep(
                    self.incoming, lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at))
                )
    - old: |2
            def sweep(self, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
                """A nest that runs `statement` at each point of the box."""
      new: |2
            def sweep(self, where: Points, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
                """Code that runs `statement` at these points of the box."""
                if where != points(self.box):
                    return Seq(tuple(statement(tuple(IntImm(each) for each in point)) for point in sorted(where)))
    - old: |2
            saving: float
      new: |2
            saving: float
            incoming: Points
            outgoing: Points
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


        @dataclass(frozen=True)
        class Tile:
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


        def in_lane(expr: Expr, lane: int) -> Expr:
            """One lane of `expr`, or all of `expr` if it cannot be taken apart."""
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Binary) and expr.dtype.lanes > 1:
                a, b = in_lane(expr.a, lane), in_lane(expr.b, lane)
                if a.dtype is b.dtype:
                    return type(expr)(a, b)
            return expr


        def constant(expr: Expr) -> int | None:
            """The value of a scalar integer or condition, if it is known."""
            if isinstance(expr, IntImm):
                return expr.value
            if isinstance(expr, Not):
                inner = constant(expr.value)
                return None if inner is None else not inner
            if isinstance(expr, And):
                parts = [constant(expr.a), constant(expr.b)]
                return False if False in parts else None if None in parts else True
            if isinstance(expr, Binary) and type(expr) in COMPARISONS:
                a, b = constant(expr.a), constant(expr.b)
                return None if a is None or b is None else COMPARISONS[type(expr)](a, b)
            bounds = interval(expr, ()) if expr.dtype is INT32 or expr.dtype is INT64 else None
            return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None


        class Trace(Visitor):
            """Follows some code through its iterations, to see what it does to one box of a buffer."""

            def __init__(self, stmt: Stmt, buffer: Buffer, box: Box) -> None:
                self.buffer, self.points = buffer, points(box)
                self.written: Points = frozenset()  # Sure to be written.
                self.touched: Points = frozenset()  # May be read or written.
                self.read_first: Points = frozenset()  # May be read before they are written.
                self.values: dict[Var, Expr] = {}
                self.steps = 0
                self.visit_stmt(stmt)

            @property
            def needed(self) -> Points:
                """The elements that a tile can serve only if it starts with their old values."""
                return self.read_first | (self.touched - self.written)

            def value(self, expr: Expr, lane: int = 0) -> int | None:
                return constant(in_lane(substitute(expr, self.values), lane))

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                self.values[node.var] = substitute(node.value, self.values)

            def visit_for(self, node: For) -> None:
                if not any(site.buffer is self.buffer for site in SiteFinder(node).sites):
                    return
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                at, stop = self.value(node.start), self.value(node.stop)
                if at is not None and stop is not None:
                    while at < stop and self.written != self.points and self.steps < MAX_STEPS:
                        self.steps += 1
                        self.values[node.var] = IntImm(at, dtype=node.var.dtype)
                        self.visit_stmt(node.body)
                        at += 1
                    if at >= stop:
                        return
                # No write is sure in the iterations that are not followed.
                self.values.pop(node.var, None)
                before = self.written
                self.visit_stmt(node.body)
                self.written = before

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                known = self.value(node.condition)
                if known is not None:
                    self.visit_stmt(node.then if known else node.otherwise)
                    return
                before = self.written
                self.visit_stmt(node.then)
                after_then, self.written = self.written, before
                self.visit_stmt(node.otherwise)
                self.written &= after_then

            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                if node.buffer is not self.buffer:
                    return
                for lane in range(node.indices[-1].dtype.lanes if node.indices else 1):
                    on = True if node.predicate is None else self.value(node.predicate, lane)
                    if on is not None and not on:
                        continue
                    at = [self.value(index, lane) for index in node.indices]
                    reached = {point for point in self.points if all(a in (None, b) for a, b in zip(at, point, strict=True))}
                    self.touched |= reached
                    if isinstance(node, BufferLoad):
                        self.read_first |= reached - self.written
                    elif on and None not in at:
                        self.written |= reached


        @dataclass(frozen=True)
        class Tile:
    - old: |
        Box = tuple[Interval, ...]
      new: |
        Box = tuple[Interval, ...]
        Points = frozenset[tuple[int, ...]]


        def points(box: Box) -> Points:
            return frozenset(product(*(range(low, high + 1) for low, high in box)))
    - old: |
        """The most tiles in use at once."""

        Box = tuple[Interval, ...]
      new: |
        """The most tiles in use at once."""

        MAX_STEPS = 20_000
        """The most iterations that are followed to find which elements have values."""

        COMPARISONS = {LT: lt, LE: le, GT: gt, GE: ge, EQ: eq}

        Box = tuple[Interval, ...]
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            EQ,
            GE,
            GT,
            INT32,
            INT64,
            LE,
            LT,
            AllocBuffer,
            And,
            Binary,
            Bind,
            Broadcast,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Not,
            Ramp,
            Seq,
            Stmt,
            Var,
            substitute,
        )
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval, mul
    - old: |
        from math import prod
      new: |
        from math import prod
        from operator import eq, ge, gt, le, lt
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass, replace
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        Allocations at the top of the function are as slow, and get tiles too. Their elements start without values,
        so only those that are sure to have one are copied. If the loop may need any other, there is no tile.
  branches-to-masks:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
      new: |2
            for step in (Unswitcher, Merger, Decider, Flattener):
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        def may_fail(node: Binary) -> bool:
            """Whether the operation may be undefined for its right operand, as a division is for zero."""
            if isinstance(node, Add | Sub | Mul | Min | Max) or node.dtype.scalar is BOOL:
                return False
            right = node.b.value if isinstance(node.b, Broadcast) else node.b
            return not (isinstance(right, IntImm) and right.value > 0)


        class Masker(Mutator):
            """Makes stores harmless to run where `flag` is off."""

            def __init__(self, flag: Var) -> None:
                self.flag = flag

            def mask(self, lanes: int) -> Expr:
                return self.flag if lanes == 1 else Broadcast(self.flag, lanes)

            def visit_binary(self, node: Binary) -> Expr:
                # Arithmetic still runs where the flag is off, and on loads that give zero.
                a, b = self.visit_expr(node.a), self.visit_expr(node.b)
                if may_fail(node):
                    b = Select(self.mask(b.dtype.lanes), b, const(1, b.dtype))
                return type(node)(a, b)

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                node = node.mutate_children(self)
                mask = self.mask(node.indices[-1].dtype.lanes if node.indices else 1)
                return updated(node, predicate=mask if node.predicate is None else And(mask, node.predicate))


        class Flattener(Mutator):
            """Step 4."""

            def __init__(self) -> None:
                self.loaded: set[Var] = set()

            def depends_on_memory(self, expr: Expr) -> bool:
                uses = Uses(expr)
                return bool(uses.buffers or uses.variables & self.loaded)

            def visit_bind(self, node: Bind) -> Stmt:
                if self.depends_on_memory(node.value):
                    self.loaded.add(node.var)
                return node

            def visit_if(self, node: If) -> Stmt:
                only_stores = all(isinstance(stmt, BufferStore) for stmt in node.then.stmts)
                if node.otherwise.stmts or not only_stores or not self.depends_on_memory(node.condition):
                    return super().visit_if(node)
                # The condition is computed once, since the stores may change what it reads.
                flag = Var("taken", dtype=node.condition.dtype)
                return Seq((Bind(flag, node.condition), Masker(flag).visit_seq(node.then)))


        def simplify_guards(function: Function) -> Function:
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import const, fresh_copy, interval
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
    - old: |2
            Not,
      new: |2
            Not,
            Select,
    - old: |2
            IntImm,
      new: |2
            IntImm,
            Max,
            Min,
            Mul,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            And,
      new: |2
            And,
            Binary,
    - old: |2
            LT,
      new: |2
            LT,
            Add,
    - old: |
        from bufir.ir import (
      new: |
        from bufir.ir import (
            BOOL,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A branch that depends on memory, holds only stores and has no else arm becomes masks.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  facts-through-variables:
    edits:
    - old: |2
                if node.predicate is not None and self.decide(node.predicate):
                    return updated(node, predicate=None)
      new: |2
                if node.predicate is not None and self.decide(self.resolver.visit_expr(node.predicate)):
                    node = updated(node, predicate=None)
                if isinstance(node, BufferStore):
                    self.resolver.forget(node.buffer, [self.resolver.visit_expr(index) for index in node.indices], self.loops)
    - old: |2
                return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
      new: |2
                before = self.resolver.symbols
                then = self.given(resolved, True, node.then)
                after_then, self.resolver.symbols = self.resolver.symbols, before
                otherwise = self.given(resolved, False, node.otherwise)
                self.resolver.symbols = {symbol: load for symbol, load in self.resolver.symbols.items() if symbol in after_then}
                return If(condition, then, otherwise)
    - old: |2
                known = self.decide(condition)
      new: |2
                resolved = self.resolver.visit_expr(condition)
                known = self.decide(resolved)
    - old: |2
                body = self.visit_seq(node.body)
      new: |2
                body = self.visit_seq(node.body)
                self.resolver.symbols = lasting
    - old: |2
                self.loops.append(node)
      new: |2
                self.loops.append(node)
                # Any store in the body may have run already, in an earlier iteration.
                inside = Uses(node.body)
                if inside.has_barrier:
                    self.resolver.symbols = {}
                for store in inside.stores:
                    indices = [substitute(index, self.resolver.values) for index in store.indices]
                    self.resolver.forget(store.buffer, indices, self.loops)
                lasting = self.resolver.symbols
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    if isinstance(stmt, Barrier):
                        self.resolver.symbols = {}
                    stmts.append(self.visit_stmt(stmt))
                return Seq(tuple(stmts))

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                self.resolver.values[node.var] = self.resolver.visit_expr(value)
                return updated(node, value=value)

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt]]
    - old: |2
                        return value
      new: |2
                        return value
                if isinstance(condition, Broadcast):
                    return self.decide(condition.value)
    - old: |2
                self.facts: list[tuple[Expr, bool]] = []
      new: |2
                self.facts: list[tuple[Expr, bool]] = []
                self.resolver = Resolver()
    - old: |2
            """Step 3."""
      new: |2
            """Step 3. Facts, and the conditions handed to `decide` and `given`, are in the form that `Resolver` gives."""
    - old: |2


        class Decider(Mutator):
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and structural_equal(base_a, base_b)


        class Resolver(Mutator):
            """Puts an expression in a form whose value no store can change, for analysis only.

            A variable gives way to its value, and a load to a symbol for what it gives now. Equal loads share a
            symbol until their element may have been written.
            """

            def __init__(self) -> None:
                self.values: dict[Var, Expr] = {}
                self.symbols: dict[Var, BufferLoad] = {}

            def forget(self, buffer: Buffer, indices: Sequence[Expr], loops: Sequence[For]) -> None:
                """Take note of a write to this place."""
                self.symbols = {
                    symbol: load
                    for symbol, load in self.symbols.items()
                    if load.buffer is not buffer or any(differ(a, b, loops) for a, b in zip(load.indices, indices, strict=True))
                }

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                node = node.mutate_children(self)
                for symbol, load in self.symbols.items():
                    if structural_equal(load, node):
                        return symbol
                symbol = Var(node.buffer.name, dtype=node.dtype)
                self.symbols = {**self.symbols, symbol: node}
                return symbol


        class Decider(Mutator):
    - old: |2
                        self.visit_stmt(node)
      new: |2
                        self.visit_stmt(node)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.visit_access(node)
                self.stores.append(node)
    - old: |2
                self.buffers: set[Buffer] = set()
      new: |2
                self.buffers: set[Buffer] = set()
                self.stores: list[BufferStore] = []
                self.has_barrier = False
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables and buffers that some code mentions, the variables that it defines, and its effects."""
    - old: |2
            structural_equal,
      new: |2
            structural_equal,
            substitute,
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |2
            LT,
      new: |2
            LT,
            Add,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
           This sees through variables, and through loads for as long as their elements cannot have changed.
  one-mask-for-all:
    edits:
    - old: |2
            return function
      new: |2
            return MaskLifter(function).visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        def sure_children(node: Expr | Stmt) -> Sequence[Expr | Stmt]:
            """The children that are evaluated whenever `node` is."""
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return (node.start, node.stop, node.body) if always_runs(node) else (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, BufferLoad | BufferStore):
                value = (node.value,) if isinstance(node, BufferStore) else ()
                mask = () if node.predicate is None else (node.predicate,)
                return (*value, *node.indices, *mask)
            return ()


        def always_evaluates(node: Expr | Stmt, expr: Expr) -> bool:
            if isinstance(node, Expr) and structural_equal(node, expr):
                return True
            return any(always_evaluates(child, expr) for child in sure_children(node))


        class Unmasker(Mutator):
            """Specialises code to all its masks being on, or to all being off."""

            def __init__(self, on: bool) -> None:
                self.on = on

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                if node.predicate is not None and not self.on:
                    return const(0, node.dtype)
                return updated(node.mutate_children(self), predicate=None)

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                if node.predicate is not None and not self.on:
                    return Seq()
                return updated(node.mutate_children(self), predicate=None)


        class MaskLifter(Mutator):
            """Step 4. The outermost loop goes first, so that a test moves as far as it can."""

            def __init__(self, function: Function) -> None:
                self.params = function.buffer_params
                self.loops = Uses(function.body).loops

            def may_overlap(self, load: BufferLoad, store: BufferStore) -> bool:
                if load.buffer is not store.buffer:
                    return False
                for a, b in zip(load.indices, store.indices, strict=True):
                    left, right = interval(a, self.loops), interval(b, self.loops)
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return False
                return True

            def only_mask(self, loop: For) -> Expr | None:
                """The one scalar mask of `loop`, if a branch around the loop can stand for it."""
                inside = Uses(loop.body)
                if not inside.masks or inside.has_barrier:
                    return None
                mask = inside.masks[0]
                if mask.dtype.lanes > 1 or not all(structural_equal(mask, other) for other in inside.masks):
                    return None
                uses = Uses(mask)
                if uses.variables & {loop.var, *inside.defined} or uses.buffers & inside.allocated:
                    return None
                if any(self.may_overlap(load, store) for load in uses.loads for store in inside.stores):
                    return None
                return mask

            def is_harmless(self, mask: Expr) -> bool:
                """Whether `mask` can be evaluated even if the loop would never have got to it."""
                uses = Uses(mask)
                for load in uses.loads:
                    if load.buffer not in self.params:
                        return False
                    for index, extent in zip(load.indices, load.buffer.shape, strict=True):
                        bounds = interval(index, self.loops)
                        if bounds is None or not isinstance(extent, IntImm) or bounds[0] < 0 or bounds[1] >= extent.value:
                            return False
                return not uses.may_divide_by_zero

            def visit_for(self, node: For) -> Stmt:
                mask = self.only_mask(node)
                if mask is None:
                    return super().visit_for(node)
                if self.is_harmless(mask) or always_evaluates(node, mask):
                    return self.branch(node, mask)
                if always_evaluates(node.body, mask) and node.start.dtype is node.stop.dtype:
                    return If(LT(node.start, node.stop), Seq((self.branch(node, mask),)), Seq())
                return super().visit_for(node)

            def branch(self, loop: For, mask: Expr) -> Stmt:
                on, off = (updated(loop, body=Unmasker(value).visit_seq(loop.body)) for value in (True, False))
                left = Uses(off)
                idle = all(store.buffer in left.allocated for store in left.stores)
                return If(mask, Seq((on,)), Seq() if idle else fresh_copy(off))


        def simplify_guards(function: Function) -> Function:
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)
                if isinstance(node, BufferStore):
                    self.stores.append(node)
                else:
                    self.loads.append(node)
                if node.predicate is not None:
                    self.masks.append(node.predicate.value if isinstance(node.predicate, Broadcast) else node.predicate)
    - old: |2+
                super().visit_for(node)
                self.defined.add(node.var)

      new: |2+
                super().visit_for(node)
                self.defined.add(node.var)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

    - old: |2
            def visit_for(self, node: For) -> None:
      new: |2
            def visit_for(self, node: For) -> None:
                self.loops.append(node)
    - old: |2
                self.variables.add(node)

            def visit_bind(self, node: Bind) -> None:
      new: |2
                self.variables.add(node)

            def visit_binary(self, node: Binary) -> None:
                super().visit_binary(node)
                if not (isinstance(node, Add | Sub | Mul | Min | Max) or node.dtype.scalar is BOOL):
                    self.may_divide_by_zero |= not (isinstance(node.b, IntImm) and node.b.value > 0)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_bind(self, node: Bind) -> None:
    - old: |2
                self.buffers: set[Buffer] = set()
      new: |2
                self.buffers: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.loads: list[BufferLoad] = []
                self.stores: list[BufferStore] = []
                self.masks: list[Expr] = []
                self.loops: list[For] = []
                self.has_barrier = False
                self.may_divide_by_zero = False
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """What some code mentions, defines and does."""
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import const, fresh_copy, interval
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
    - old: |2
            Not,
      new: |2
            Not,
            Ramp,
            Select,
    - old: |2
            IntImm,
      new: |2
            IntImm,
            Max,
            Min,
            Mul,
    - old: |2
            If,
      new: |2
            If,
            IfThenElse,
    - old: |2
            Buffer,
      new: |2
            Buffer,
            Call,
            Cast,
            Evaluate,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            And,
      new: |2
            And,
            Barrier,
            Binary,
    - old: |2
            LT,
      new: |2
            LT,
            Add,
    - old: |
        from bufir.ir import (
      new: |
        from bufir.ir import (
            BOOL,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. If a loop has just one mask, which cannot change while it runs, that is tested once, by a branch around
           the loop. Whatever the loop does with the mask off goes in the else arm.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  invariant-statements:
    edits:
    - old: |
        def hoist_invariants(function: Function) -> Function:
      new: |
        def hoist_invariants(function: Function) -> Function:
            function = StatementHoister(function).visit_function(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices have no value in common, while the variables that they share stay the same."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        class StatementHoister(Mutator):
            """Moves invariant assignments out of loops, innermost first. A branch moves as a whole or not at all."""

            def __init__(self, function: Function) -> None:
                self.loops = Summary(function.body).loops

            def may_overlap(self, these: Sequence[LoadOrStore], those: Sequence[LoadOrStore]) -> bool:
                return any(
                    not any(differ(a, b, self.loops) for a, b in zip(this.indices, that.indices, strict=True))
                    for this in these
                    for that in those
                    if this.buffer is that.buffer
                )

            def can_move(self, stmt: Stmt, loop: For, before: Sequence[Stmt], after: Sequence[Stmt]) -> bool:
                """Whether `stmt`, which stands between `before` and `after` in `loop`, may run once ahead of it."""
                if not isinstance(stmt, BufferStore | If):
                    return False
                own, inside = Summary(stmt), Summary(loop)
                if not own.writes or inside.has_barrier:
                    return False
                if not inside.defined.isdisjoint(own.uses) or not inside.allocated.isdisjoint(own.buffers):
                    return False
                other_writes = Summary(*before, *after).writes
                early_reads = Summary(loop.start, loop.stop, *before).reads
                # Its inputs must stay the same, its result must last, and nothing may need the value that it replaces.
                return not (
                    self.may_overlap(own.reads, [*own.writes, *other_writes])
                    or self.may_overlap(own.writes, [*other_writes, *early_reads])
                )

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                moved: list[Stmt] = []
                kept: list[Stmt] = []
                for at, stmt in enumerate(loop.body.stmts):
                    (moved if self.can_move(stmt, loop, kept, loop.body.stmts[at + 1 :]) else kept).append(stmt)
                if not moved:
                    return loop
                rest = updated(loop, body=Seq(tuple(kept))) if kept else Seq()
                if always_runs(loop):
                    return Seq((*moved, rest))
                never_runs = isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm)
                if never_runs or loop.start.dtype is not loop.stop.dtype:
                    return loop
                return Seq((If(LT(loop.start, loop.stop), Seq(tuple(moved)), Seq()), rest))


        def hoist_invariants(function: Function) -> Function:
    - old: |2
                node.visit_children(self)
      new: |2
                node.visit_children(self)
                (self.writes if isinstance(node, BufferStore) else self.reads).append(node)
    - old: |2
                self.defined.add(node.var)

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                self.defined.add(node.var)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2
            def visit_for(self, node: For) -> None:
      new: |2
            def visit_for(self, node: For) -> None:
                self.loops.append(node)
    - old: |2
                self.defined: set[Var] = set()
      new: |2
                self.defined: set[Var] = set()
                self.allocated: set[Buffer] = set()
                self.reads: list[LoadOrStore] = []
                self.writes: list[LoadOrStore] = []
                self.loops: list[For] = []
                self.has_barrier = False
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            LT,
            Add,
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before them, an assignment that has the same effect in all iterations of a loop moves ahead of the loop.
  last-iteration:
    edits:
    - old: |
        def hoist_invariants(function: Function) -> Function:
      new: |
        def hoist_invariants(function: Function) -> Function:
            function = Collapser(function).visit_function(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices have no value in common, while the variables that they share stay the same."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        class LastIteration(Visitor):
            """Finds whether the last iteration of a loop, run alone, does all that the loop does."""

            def __init__(self, loop: For, at_last: Substituter, loops: Sequence[For]) -> None:
                inside = Summary(loop.body)
                self.at_last, self.loops, self.writes = at_last, loops, inside.writes
                self.varying = {loop.var}
                self.regular = True  # Whether the code at hand runs in all iterations, if in any.
                self.done: list[BufferStore] = []  # The stores that are sure to have run in this iteration.
                self.occasional: list[BufferStore] = []  # The stores that may run in some iterations only.
                self.suffices = bool(inside.writes) and not inside.has_barrier
                self.visit_stmt(loop.body)
                self.suffices &= all(map(self.is_replaced, self.occasional))

            def may_be_written(self, access: LoadOrStore) -> bool:
                return any(
                    not any(differ(a, b, self.loops) for a, b in zip(access.indices, write.indices, strict=True))
                    for write in self.writes
                    if write.buffer is access.buffer
                )

            def is_replaced(self, access: LoadOrStore) -> bool:
                return any(
                    all(map(structural_equal, access.indices, store.indices))
                    for store in self.done
                    if store.buffer is access.buffer
                )

            def are_fixed(self, *exprs: Expr) -> bool:
                summary = Summary(*exprs)
                return self.varying.isdisjoint(summary.uses) and not any(map(self.may_be_written, summary.reads))

            def under(self, body: Seq, *controls: Expr) -> None:
                """Walk `body`, which runs or not as `controls` decide."""
                outer = self.regular, self.done
                self.regular &= self.are_fixed(*controls)
                self.visit_stmt(body)
                self.regular, self.done = outer

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                if not self.are_fixed(node.value):
                    self.varying.add(node.var)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.varying.add(node.var)
                self.under(node.body, node.start, node.stop)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                self.under(node.then, node.condition)
                self.under(node.otherwise, node.condition)

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                load = node.mutate_children(self.at_last)
                self.suffices &= self.is_replaced(load) or not self.may_be_written(load)

            def visit_buffer_store(self, node: BufferStore) -> None:
                node.visit_children(self)
                self.suffices &= self.are_fixed(*node.indices)
                if not (self.regular and (node.predicate is None or self.are_fixed(node.predicate))):
                    self.occasional.append(node)
                if node.predicate is None:
                    self.done = [*self.done, node]


        class Collapser(Mutator):
            """Replaces loops by their last iterations, innermost first."""

            def __init__(self, function: Function) -> None:
                self.loops = Summary(function.body).loops

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                var, start, stop = loop.var, loop.start, loop.stop
                if isinstance(start, IntImm) and isinstance(stop, IntImm):
                    at_last = Substituter({var: IntImm(stop.value - 1, dtype=var.dtype)})
                    if always_runs(loop) and LastIteration(loop, at_last, self.loops).suffices:
                        return at_last.visit_seq(loop.body)
                elif start.dtype is stop.dtype is var.dtype and LastIteration(loop, Substituter({}), self.loops).suffices:
                    # There may be no iteration. The counter is bound, since the body may change what `stop` reads.
                    last = Bind(var, Sub(stop, const(1, var.dtype)))
                    return If(LT(start, stop), Seq((last, loop.body)), Seq())
                return loop


        def hoist_invariants(function: Function) -> Function:
    - old: |2
            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                self.places.append((node.buffer, node.indices))
      new: |2
            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                (self.writes if isinstance(node, BufferStore) else self.reads).append(node)
                self.places.append((node.buffer, node.indices))
    - old: |2
                self.defined.add(node.var)

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                self.defined.add(node.var)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2

            def visit_for(self, node: For) -> None:
                super().visit_for(node)
      new: |2

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)
    - old: |2
                self.defined: set[Var] = set()
      new: |2
                self.defined: set[Var] = set()
                self.reads: list[LoadOrStore] = []
                self.writes: list[LoadOrStore] = []
                self.loops: list[For] = []
                self.has_barrier = False
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            LT,
            Add,
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import const, interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before them, a loop that assigns only to fixed elements gives way to its last iteration, if that neither
        reads nor leaves standing anything that the earlier ones wrote.
  repeated-statement:
    edits:
    - old: |2
            return function
      new: |2
            return RepeatRemover(function).visit_function(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices have no value in common, while the variables that they share stay the same."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        class RepeatRemover(Mutator):
            """Step 4."""

            def __init__(self, function: Function) -> None:
                summary = Summary(function.body)
                self.loops = summary.loops
                # Indices are compared with their variables spelt out, since step 1 hides parts of them.
                self.values: dict[Var, Expr] = {}
                for binding in summary.bindings:
                    if is_arithmetic(binding.value):
                        self.values[binding.var] = self.expanded(binding.value)

            def expanded(self, expr: Expr) -> Expr:
                return Substituter(self.values).visit_expr(expr)

            def may_overlap(self, first: LoadOrStore, second: LoadOrStore) -> bool:
                return first.buffer is second.buffer and not any(
                    differ(self.expanded(a), self.expanded(b), self.loops)
                    for a, b in zip(first.indices, second.indices, strict=True)
                )

            def survives(self, store: BufferStore, effects: Summary) -> bool:
                """Whether repeating `store` still adds nothing after code with these effects."""
                accesses = [store, *Summary(store).reads]
                writes = [write for write in effects.writes if not structural_equal(write, store)]
                return not effects.has_barrier and not any(self.may_overlap(a, b) for a in accesses for b in writes)

            def visit_seq(self, node: Seq) -> Seq:
                kept: list[Stmt] = []
                standing: list[BufferStore] = []
                for stmt in super().visit_seq(node).stmts:
                    if isinstance(stmt, BufferStore) and any(structural_equal(stmt, store) for store in standing):
                        continue
                    kept.append(stmt)
                    effects = Summary(Seq((stmt,)))
                    standing = [store for store in standing if self.survives(store, effects)]
                    # A store that changes its own input does something new each time.
                    if isinstance(stmt, BufferStore) and not any(self.may_overlap(stmt, read) for read in effects.reads):
                        standing.append(stmt)
                return Seq(tuple(kept))


        def hoist_invariants(function: Function) -> Function:
    - old: |2
                node.visit_children(self)
      new: |2
                node.visit_children(self)
                (self.writes if isinstance(node, BufferStore) else self.reads).append(node)
    - old: |2
                self.defined.add(node.var)

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                self.defined.add(node.var)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2
            def visit_for(self, node: For) -> None:
      new: |2
            def visit_for(self, node: For) -> None:
                self.loops.append(node)
    - old: |2+
                super().visit_bind(node)
                self.defined.add(node.var)

      new: |2+
                super().visit_bind(node)
                self.defined.add(node.var)
                self.bindings.append(node)

    - old: |2
                self.defined: set[Var] = set()
      new: |2
                self.defined: set[Var] = set()
                self.reads: list[LoadOrStore] = []
                self.writes: list[LoadOrStore] = []
                self.bindings: list[Bind] = []
                self.loops: list[For] = []
                self.has_barrier = False
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            Add,
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
        4. An assignment that repeats an earlier one of its sequence is dropped, if nothing that it reads or writes
           can have changed.
    - old: |
        """Do work once that the program does many times. Three steps run in turn:
      new: |
        """Do work once that the program does many times. Four steps run in turn:
  same-element-twice:
    edits:
    - old: |2
            return function
      new: |2
            return keep_elements(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices have no value in common, while the variables that they share stay the same."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        def has_distinct_lanes(index: Expr) -> bool:
            if isinstance(index, Ramp):
                return isinstance(index.stride, IntImm) and index.stride.value != 0
            return index.dtype.lanes == 1


        def operands(node: Expr | Stmt) -> Sequence[Expr]:
            """The expressions that `node` always evaluates, before it has any effect."""
            if isinstance(node, For):
                return (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, BufferLoad | BufferStore):
                value = (node.value,) if isinstance(node, BufferStore) else ()
                mask = () if node.predicate is None else (node.predicate,)
                return (*value, *node.indices, *mask)
            return ()


        def sure_loads(node: Expr | Stmt) -> list[BufferLoad]:
            loads = [load for operand in operands(node) for load in sure_loads(operand)]
            return [*loads, node] if isinstance(node, BufferLoad) else loads


        class Keeper(Mutator):
            """Step 4. Binds each element that is fetched or stored to a variable, which serves the loads that follow."""

            def __init__(self, function: Function) -> None:
                summary = Summary(function.body)
                self.loops = summary.loops
                # Indices are compared with their variables spelt out, since step 1 hides parts of them.
                self.values: dict[Var, Expr] = {}
                for binding in summary.bindings:
                    if is_arithmetic(binding.value):
                        self.values[binding.var] = self.expanded(binding.value)
                self.held: dict[Var, BufferLoad] = {}  # Replaced, never changed in place.
                self.made: set[Var] = set()

            def expanded(self, expr: Expr) -> Expr:
                return Substituter(self.values).visit_expr(expr)

            def same(self, first: BufferLoad, second: BufferLoad) -> bool:
                return first.buffer is second.buffer and structural_equal(self.expanded(first), self.expanded(second))

            def may_overlap(self, first: LoadOrStore, second: LoadOrStore) -> bool:
                return first.buffer is second.buffer and not any(
                    differ(self.expanded(a), self.expanded(b), self.loops)
                    for a, b in zip(first.indices, second.indices, strict=True)
                )

            def may_change(self, expr: Expr, effects: Summary) -> bool:
                reads = Summary(expr).reads
                return effects.has_barrier or any(self.may_overlap(read, write) for read in reads for write in effects.writes)

            def forget(self, effects: Summary) -> None:
                self.held = {var: load for var, load in self.held.items() if not self.may_change(load, effects)}

            def hold(self, load: BufferLoad, value: Expr) -> Bind:
                var = Var("element", dtype=value.dtype)
                self.made.add(var)
                self.held = {**self.held, var: load}
                return Bind(var, value)

            def holder(self, load: BufferLoad) -> Var | None:
                return next((var for var, other in self.held.items() if self.same(load, other)), None)

            def is_due(self, load: BufferLoad, stmts: Sequence[Stmt]) -> bool:
                """Whether `stmts` are sure to do `load` while it gives what it gives now, so that it is safe to do now."""
                for stmt in stmts:
                    if any(self.same(load, other) for other in sure_loads(stmt)):
                        return True
                    if self.may_change(load, Summary(Seq((stmt,)))):
                        break
                return False

            def visit_seq(self, node: Seq) -> Seq:
                outer = self.held
                stmts: list[Stmt] = []
                for at, stmt in enumerate(node.stmts):
                    summary = Summary(stmt)
                    for load in summary.reads:
                        if summary.defined.isdisjoint(Summary(load).uses) and self.is_due(load, node.stmts[at:]):
                            fetch = self.visit_expr(load)
                            if isinstance(fetch, BufferLoad):
                                stmts.append(self.hold(fetch, fetch))
                    if isinstance(stmt, Barrier):
                        self.held = {}
                    stmts.append(self.visit_stmt(stmt))
                self.held = {var: load for var, load in self.held.items() if var in outer}
                return Seq(tuple(stmts))

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                # Any store in the body may have run already, in an earlier iteration.
                self.forget(Summary(node.body))
                return updated(node, start=start, stop=stop, body=self.visit_seq(node.body))

            def visit_if(self, node: If) -> Stmt:
                condition = self.visit_expr(node.condition)
                before = self.held
                then = self.visit_seq(node.then)
                after_then, self.held = self.held, before
                otherwise = self.visit_seq(node.otherwise)
                self.held = {var: load for var, load in self.held.items() if var in after_then}
                return If(condition, then, otherwise)

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                node = node.mutate_children(self)
                var = self.holder(node)
                if var is not None:
                    return var
                if node.predicate is not None:
                    unmasked = self.holder(updated(node, predicate=None))
                    if unmasked is not None:
                        return Select(node.predicate, unmasked, const(0, node.dtype))
                return node

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                node = node.mutate_children(self)
                effects = Summary(node)
                self.forget(effects)
                reads_back = all(has_distinct_lanes(index) and not self.may_change(index, effects) for index in node.indices)
                if node.predicate is not None or not reads_back:
                    return node
                binding = self.hold(BufferLoad(node.buffer, node.indices), node.value)
                return Seq((binding, updated(node, value=binding.var)))


        class Restorer(Mutator):
            """Puts the values of these variables back where they came from."""

            def __init__(self, variables: set[Var]) -> None:
                self.variables = variables
                self.values: dict[Var, Expr] = {}

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                if node.var not in self.variables:
                    return updated(node, value=value)
                self.values[node.var] = value
                return Seq()


        def keep_elements(function: Function) -> Function:
            keeper = Keeper(function)
            kept = keeper.visit_function(function)
            uses = Summary(kept.body).uses
            needless = {var for var in keeper.made if uses[var] < 2}
            if needless == keeper.made:
                return function
            return Inliner().visit_function(Restorer(needless).visit_function(kept))


        def hoist_invariants(function: Function) -> Function:
    - old: |2
                node.visit_children(self)
      new: |2
                node.visit_children(self)
                if isinstance(node, BufferStore):
                    self.writes.append(node)
                else:
                    self.reads.append(node)
    - old: |2
                self.defined.add(node.var)

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                self.defined.add(node.var)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2
            def visit_for(self, node: For) -> None:
      new: |2
            def visit_for(self, node: For) -> None:
                self.loops.append(node)
    - old: |2+
                super().visit_bind(node)
                self.defined.add(node.var)

      new: |2+
                super().visit_bind(node)
                self.defined.add(node.var)
                self.bindings.append(node)

    - old: |2
                self.defined: set[Var] = set()
      new: |2
                self.defined: set[Var] = set()
                self.reads: list[BufferLoad] = []
                self.writes: list[BufferStore] = []
                self.bindings: list[Bind] = []
                self.loops: list[For] = []
                self.has_barrier = False
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            Add,
            Barrier,
            Binary,
            Bind,
            Broadcast,
            Buffer,
            Call,
            Cast,
            Evaluate,
            Expr,
            For,
            Function,
            If,
            IfThenElse,
            IntImm,
            Not,
            Ramp,
            Select,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import const, interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
        4. An element that is read again after a read or a write is kept in a variable, until it may have changed.
    - old: |
        """Do work once that the program does many times. Three steps run in turn:
      new: |
        """Do work once that the program does many times. Four steps run in turn:
  fixed-element:
    edits:
    - old: |2
            if not interleavable(first.body, body, first.var):
      new: |2
            if not interleavable(first.body, body, first):
    - old: |
        def interleavable(first: Seq, second: Seq, counter: Var) -> bool:
            """Whether the two bodies, both in terms of `counter`, may take turns."""
            early, late = Footprint(first), Footprint(second)
            for buffer in early.buffers & late.buffers:
                places = [*early.of(buffer), *late.of(buffer)]
                if not common_slices(places, counter):
                    return False
      new: |
        def apart(first: Place, second: Place, loop: For) -> bool:
            """Whether two places in one buffer share no element, in whichever iterations of `loop` they are taken."""
            for a, b in zip(first.indices, second.indices, strict=True):
                left, right = interval(a, [loop]), interval(b, [loop])
                if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                    return True
            return False


        def interleavable(first: Seq, second: Seq, loop: For) -> bool:
            """Whether the two bodies, both in terms of the counter of `loop`, may take turns.

            A fixed index does not make a fixed value, so such a place counts whenever the other body may write to it.
            """
            late = Footprint(second)
            for one in Footprint(first).places:
                for other in late.of(one.buffer):
                    only_reads = not (one.is_write or other.is_write)
                    if not (only_reads or common_slices([one, other], loop.var) or apart(one, other, loop)):
                        return False
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, isinstance(node, BufferStore)))
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            is_write: bool
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
      new: |
        Two loops can be joined if what one writes is used by the other in the same iteration or not at all. A
  twin-temporaries:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = without_twins(Fuser().visit_seq(function.body))
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        class Redirector(Mutator):
            def __init__(self, old: Buffer, new: Buffer) -> None:
                self.old, self.new = old, new

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                node = node.mutate_children(self)
                return updated(node, buffer=self.new) if node.buffer is self.old else node


        class TwinRemover(Mutator):
            """Pairs off, in order, the stores to two allocations, and takes out the later store of each pair.

            The result is of use only if `are_twins` still holds after the walk.
            """

            def __init__(self, kept: Buffer, dropped: Buffer) -> None:
                self.both, self.dropped = {kept, dropped}, dropped
                self.redirector = Redirector(dropped, kept)
                self.are_twins = True

            def repeats(self, first: BufferStore, between: Seq, second: BufferStore) -> bool:
                """Whether `second` does to its buffer what `first` did to the other, and nothing sees the delay."""
                if not structural_equal(self.redirector.visit_stmt(first), self.redirector.visit_stmt(second)):
                    return False
                gap = Footprint(between)
                nested = Footprint(*[stmt for stmt in between.stmts if not isinstance(stmt, BufferStore)])
                inputs_change = first.buffer in Footprint(second).read or gap.written & Footprint(first).read
                return not (inputs_change or second.buffer in gap.read or nested.written & self.both or gap.has_barrier)

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                waiting: list[tuple[int, BufferStore]] = []
                for at, stmt in enumerate(node.stmts):
                    if isinstance(stmt, AllocBuffer) and stmt.buffer is self.dropped:
                        continue
                    if isinstance(stmt, BufferStore) and stmt.buffer in self.both:
                        if waiting and waiting[0][1].buffer is not stmt.buffer:
                            start, first = waiting.pop(0)
                            self.are_twins &= self.repeats(first, Seq(node.stmts[start + 1 : at]), stmt)
                            continue
                        waiting.append((at, stmt))
                    stmts.append(stmt)
                self.are_twins &= not waiting
                return super().visit_seq(Seq(tuple(stmts)))


        def without_twins(body: Seq) -> Seq:
            """Of two twins, the one allocated first stays, since its scope takes in the other's."""
            footprint = Footprint(body)
            filled = [buffer for buffer in footprint.allocated if buffer in footprint.written]
            for kept, dropped in combinations(filled, 2):
                if kept.dtype is dropped.dtype and kept.scope == dropped.scope:
                    remover = TwinRemover(kept, dropped)
                    rest = remover.visit_seq(body)
                    if remover.are_twins:
                        return without_twins(remover.redirector.visit_seq(rest))
            return body


        def fuse_loops(function: Function) -> Function:
    - old: |2
                node.visit_children(self)
      new: |2
                node.visit_children(self)
                (self.written if isinstance(node, BufferStore) else self.read).add(node.buffer)
    - old: |2
                return [place for place in self.places if place.buffer is buffer]

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                return [place for place in self.places if place.buffer is buffer]

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.append(buffer)

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.read: set[Buffer] = set()
                self.written: set[Buffer] = set()
                self.allocated: list[Buffer] = []
                self.has_barrier = False
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import (
            Add,
            AllocBuffer,
            Barrier,
            Buffer,
            Expr,
            For,
            Function,
            IntImm,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import combinations
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        two allocations that are always given the same values become one, and an allocation whose every element
        lives within one iteration loses that axis.
  needless-copy:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = Fuser().visit_seq(CopyElider(function.buffer_params).visit_seq(function.body))
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        def is_copy(store: BufferStore, target: Buffer, source: Buffer) -> bool:
            """Whether `store` gives elements of `target` the values of the same elements of `source`."""
            if store.buffer is not target:
                return False
            return any(structural_equal(store.value, BufferLoad(source, store.indices, mask)) for mask in (None, store.predicate))


        def is_whole_copy(stmt: Stmt, target: Buffer, source: Buffer) -> bool:
            """Whether `stmt` copies all of `source` to `target`, and does nothing else."""
            stops: dict[Expr, Expr] = {}
            while isinstance(stmt, For) and len(stmt.body.stmts) == 1:
                if not (isinstance(stmt.start, IntImm) and stmt.start.value == 0):
                    return False
                stops[stmt.var] = stmt.stop
                stmt = stmt.body.stmts[0]
            if not (isinstance(stmt, BufferStore) and stmt.predicate is None and is_copy(stmt, target, source)):
                return False
            if len(stmt.indices) != len(stops) or set(stmt.indices) != set(stops):
                return False
            return all(structural_equal(stops[index], extent) for index, extent in zip(stmt.indices, source.shape, strict=True))


        def apart(first: Place, second: Place, loops: Sequence[For]) -> bool:
            """Whether the two places never have the same indices."""
            for a, b in zip(first.indices, second.indices, strict=True):
                left, right = interval(a, loops), interval(b, loops)
                if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                    return True
            return False


        def uses_before_writes(stmt: Stmt, scratch: Buffer, param: Buffer) -> bool:
            """Whether `stmt` is done with each element of `scratch` before it writes that element of `param`."""

            def rivals(code: Stmt) -> list[Place]:
                places = Footprint(code).places
                return [place for place in places if place.buffer is scratch or (place.buffer is param and place.is_write)]

            for loop in Footprint(stmt).loops:
                inside = rivals(loop)
                if len({place.buffer for place in inside}) == 2 and not common_slices(inside, loop.var):
                    return False
            return not any(one.buffer is param and following.buffer is scratch for one, following in pairwise(rivals(stmt)))


        class Redirector(Mutator):
            def __init__(self, old: Buffer, new: Buffer) -> None:
                self.old, self.new = old, new

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                node = node.mutate_children(self)
                return updated(node, buffer=self.new) if node.buffer is self.old else node


        class CopyRemover(Mutator):
            """Takes out the stores that copy `source` to `target`, and the loops and branches that this leaves empty."""

            def __init__(self, target: Buffer, source: Buffer) -> None:
                self.target, self.source = target, source
                self.removed = 0

            def visit_for(self, node: For) -> Stmt:
                body = self.visit_seq(node.body)
                return Seq() if node.body.stmts and not body.stmts else updated(node, body=body)

            def visit_if(self, node: If) -> Stmt:
                before = self.removed
                then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
                if self.removed > before and not then.stmts and not otherwise.stmts:
                    return Seq()
                return updated(node, then=then, otherwise=otherwise)

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                if not is_copy(node, self.target, self.source):
                    return node
                self.removed += 1
                return Seq()


        def without_copy(scope: Sequence[Stmt], scratch: Buffer, param: Buffer) -> Seq | None:
            """`scope`, which follows the allocation of `scratch`, with `param` in its place, if that does the same.

            How much is copied need not be checked, since it is an error to read an element that has no value.
            """
            if scratch.dtype is not param.dtype or len(scratch.shape) != len(param.shape):
                return None
            remover = CopyRemover(scratch, param)
            result: list[Stmt] = []
            started = False
            changed = False  # Whether `scratch` may hold values that `param` has not been given.
            for at, stmt in enumerate(scope):
                touched = Footprint(stmt)
                started |= scratch in touched.buffers
                if not started:
                    result.append(stmt)
                    continue
                if is_whole_copy(stmt, param, scratch):
                    changed = False
                    continue
                rest = remover.visit_stmt(stmt)
                changed |= bool(Footprint(rest).writes_to(scratch))
                if changed and param in touched.buffers:
                    return None
                if overwrites(stmt, scope[at + 1 :], scratch, param):
                    return None
                if overwrites(stmt, [stmt], scratch, param) and not uses_before_writes(stmt, scratch, param):
                    return None
                result.append(rest)
            if changed or not remover.removed:
                return None
            return Redirector(scratch, param).visit_seq(Seq(tuple(result)))


        def overwrites(stmt: Stmt, readers: Sequence[Stmt], scratch: Buffer, param: Buffer) -> bool:
            """Whether `stmt` may write an element of `param` whose copy in `scratch` is read by `readers`."""
            own = Footprint(stmt)
            writes = own.writes_to(param)
            if not writes:
                return False
            theirs = Footprint(*readers)
            reads = [place for place in theirs.of(scratch) if not place.is_write]
            loops = list(dict.fromkeys([*own.loops, *theirs.loops]))
            return not all(apart(write, read, loops) for write in writes for read in reads)


        class CopyElider(Mutator):
            """Takes allocations in order, so that a copy of a copy goes as well."""

            def __init__(self, params: Sequence[Buffer]) -> None:
                self.params = params

            def visit_seq(self, node: Seq) -> Seq:
                for at, stmt in enumerate(node.stmts):
                    if isinstance(stmt, AllocBuffer):
                        for param in self.params:
                            rest = without_copy(node.stmts[at + 1 :], stmt.buffer, param)
                            if rest is not None:
                                return self.visit_seq(Seq((*node.stmts[:at], rest)))
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, isinstance(node, BufferStore)))
    - old: |2
                return [place for place in self.places if place.buffer is buffer]

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                return [place for place in self.places if place.buffer is buffer]

            def writes_to(self, buffer: Buffer) -> list[Place]:
                return [place for place in self.of(buffer) if place.is_write]

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.loops: list[For] = []
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            is_write: bool
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import pairwise
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        Before all that, an allocation that is a copy of a parameter gives way to the parameter, if neither a read
        nor the caller could tell the difference.
