"""Keep the part of a parameter that a loop nest keeps coming back to in a small, fast tile.

Parameters live in slow memory. For each loop at the top of the function, the pass finds the box of each
parameter that the loop touches. If the box is small and its elements are used several times, the box is
copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import prod

from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated

from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
from irtrial.study.toolkit import Interval, add, allocation, extents, interval

CAPACITY = 4
"""The most elements in one tile."""

MAX_TILES = 3
"""The most tiles in use at once."""

Box = tuple[Interval, ...]


def volume(box: Box) -> int:
    return prod(high - low + 1 for low, high in box)


def hull(boxes: Sequence[Box]) -> Box:
    return tuple((min(low for low, _ in axis), max(high for _, high in axis)) for axis in zip(*boxes, strict=True))


def fits_in(box: Box, buffer: Buffer) -> bool:
    return all(low >= 0 and high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))


def trip_count(loop: For) -> int:
    """A loop whose bounds are not constants is taken to run once."""
    if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
        return max(loop.stop.value - loop.start.value, 0)
    return 1


@dataclass(frozen=True)
class Site:
    """One access, and what is known of it."""

    buffer: Buffer
    indices: tuple[Expr, ...]
    predicate: Expr | None
    loops: tuple[For, ...]
    guarded: bool

    @property
    def box(self) -> Box | None:
        bounds = [interval(index, self.loops) for index in self.indices]
        known = tuple(each for each in bounds if each is not None)
        return known if len(known) == len(bounds) else None

    @property
    def weight(self) -> float:
        """How often it is expected to run."""
        return prod(map(trip_count, self.loops)) / (2 if self.guarded else 1)


class SiteFinder(Visitor):
    def __init__(self, stmt: Stmt) -> None:
        self.sites: list[Site] = []
        self.loops: list[For] = []
        self.guards = 0
        self.visit_stmt(stmt)

    def visit_for(self, node: For) -> None:
        self.visit_expr(node.start)
        self.visit_expr(node.stop)
        self.loops.append(node)
        self.visit_stmt(node.body)
        self.loops.pop()

    def visit_if(self, node: If) -> None:
        self.visit_expr(node.condition)
        self.guards += 1
        self.visit_stmt(node.then)
        self.visit_stmt(node.otherwise)
        self.guards -= 1

    def visit_access(self, node: LoadOrStore) -> None:
        node.visit_children(self)
        self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


@dataclass(frozen=True)
class Tile:
    source: Buffer
    box: Box
    buffer: Buffer
    saving: float

    def local(self, indices: tuple[Expr, ...]) -> tuple[Expr, ...]:
        return tuple(add(index, -low) for index, (low, _) in zip(indices, self.box, strict=True))

    def sweep(self, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
        """A nest that runs `statement` at each point of the box."""
        counters = tuple(Var(f"t{axis}", dtype=INT32) for axis in range(len(self.box)))
        nest = statement(counters)
        for counter, (low, high) in reversed(list(zip(counters, self.box, strict=True))):
            nest = For(counter, IntImm(low), IntImm(high + 1), Seq((nest,)))
        return nest

    def copy_in(self) -> Stmt:
        return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))

    def copy_out(self) -> Stmt:
        return self.sweep(lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at))))


def make_tile(source: Buffer, sites: Sequence[Site]) -> Tile | None:
    """A tile that serves all these sites, if one fits and pays for its copies."""
    boxes = [site.box for site in sites if site.box is not None]
    if not boxes or len(boxes) < len(sites):
        return None
    box = hull(boxes)
    if volume(box) > CAPACITY or not fits_in(box, source):
        return None
    saving = sum(site.weight for site in sites) - 2 * volume(box)
    if saving <= 0:
        return None
    shape = [high - low + 1 for low, high in box]
    return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)


def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
    sites = SiteFinder(nest).sites
    tiles = []
    for param in params:
        tile = make_tile(param, [site for site in sites if site.buffer is param])
        if tile is not None:
            tiles.append(tile)
    return sorted(tiles, key=lambda tile: -tile.saving)[:MAX_TILES]


class Redirector(Mutator):
    def __init__(self, tiles: Sequence[Tile]) -> None:
        self.tiles = tiles
        self.loops: list[For] = []

    def visit_for(self, node: For) -> Stmt:
        self.loops.append(node)
        result = super().visit_for(node)
        self.loops.pop()
        return result

    def visit_access(self, node: LoadOrStore) -> LoadOrStore:
        node = node.mutate_children(self)
        for tile in self.tiles:
            if node.buffer is tile.source:
                return updated(node, buffer=tile.buffer, indices=tile.local(node.indices))
        return node


def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
    tiles = choose_tiles(nest, params)
    before = [stmt for tile in tiles for stmt in (AllocBuffer(tile.buffer), tile.copy_in())]
    after = [tile.copy_out() for tile in tiles]
    return [*before, Redirector(tiles).visit_stmt(nest), *after]


def stage_tiles(function: Function) -> Function:
    body: list[Stmt] = []
    for stmt in function.body.stmts:
        body += staged(stmt, function.buffer_params) if isinstance(stmt, For) else [stmt]
    return updated(function, body=Seq(tuple(body)))
