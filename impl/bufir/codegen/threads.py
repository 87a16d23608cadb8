"""Running a loop on several threads: its body as a C function, and the pool that calls it.

The pool is not OpenMP's, because libgomp hangs in a forked process and clang is often installed without libomp.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from bufir.codegen.program import ENTRY
from bufir.codegen.scope import Variable, Writer
from bufir.codegen.support import Support
from bufir.target import MAX_THREADS

MIN_WORK = 200_000
"""Operations in a loop below which threads cost more than they save."""

POOL = (
    (
        """\
/* The caller takes chunks of a loop like any helper, so it needs none to exist: a fork is harmless.
   Helpers wait by spinning, and leave once they have been idle for 20 ms. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static struct {
  atomic_int busy, helpers, seats, finished, status;
  pid_t process;
  ir_task *task;
  const void *shared;
  uint64_t begin, count, threads, chunks;
  struct { _Alignas(64) atomic_uint_fast64_t taken; } shares[MAX_THREADS];
} ir_pool;

static int64_t ir_chunk_start(uint64_t chunk) {
  uint64_t all = ir_pool.threads * ir_pool.chunks;
  return (int64_t)(ir_pool.begin + ir_pool.count / all * chunk + ir_pool.count % all * chunk / all);
}

/* A thread starts on its own share, whose data its cache may still hold, and then helps with the others. */
static void ir_take_chunks(uint64_t seat) {
  for (uint64_t turn = 0; turn < ir_pool.threads; turn++) {
    uint64_t share = (seat + turn) % ir_pool.threads;
    for (uint64_t chunk; (chunk = ir_pool.shares[share].taken++) < ir_pool.chunks;) {
      chunk += share * ir_pool.chunks;
      int status = ir_pool.task(ir_pool.shared, ir_chunk_start(chunk), ir_chunk_start(chunk + 1));
      if (status) ir_pool.status = status;
    }
  }
}

static double ir_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *ir_help(void *unused) {
  for (double last_job = ir_seconds(); ir_seconds() - last_job < 0.02; sched_yield()) {
    int seats = ir_pool.seats;
    if (seats > 0 && atomic_compare_exchange_strong(&ir_pool.seats, &seats, seats - 1)) {
      ir_take_chunks((uint64_t)seats);
      ir_pool.finished++;
      last_job = ir_seconds();
    }
  }
  ir_pool.helpers--;
  return unused;
}

static int ir_cores(void) {
#ifdef CPU_COUNT
  cpu_set_t cores;
  if (!sched_getaffinity(0, sizeof cores, &cores)) return CPU_COUNT(&cores);
#endif
  return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

static int ir_parallel(ir_task *task, const void *shared, int64_t begin, int64_t end, double work, int threads) {
  if (end <= begin) return 0;
  uint64_t count = (uint64_t)end - (uint64_t)begin;
  if (work < MIN_WORK) return task(shared, begin, end);
  if (!threads) threads = ir_cores();
  if (threads > MAX_THREADS) threads = MAX_THREADS;
  if ((uint64_t)threads > count) threads = (int)count;
  if (threads < 2 || atomic_exchange(&ir_pool.busy, 1)) return task(shared, begin, end);

  if (ir_pool.process != getpid()) {
    ir_pool.process = getpid();
    ir_pool.helpers = 0;
  }
  for (pthread_t helper; ir_pool.helpers < threads - 1 && !pthread_create(&helper, 0, ir_help, 0);) {
    pthread_detach(helper);
    ir_pool.helpers++;
  }
  ir_pool.task = task, ir_pool.shared = shared, ir_pool.begin = (uint64_t)begin, ir_pool.count = count;
  ir_pool.threads = (uint64_t)threads, ir_pool.chunks = 8;
  ir_pool.status = 0;
  ir_pool.finished = 0;
  for (int share = 0; share < threads; share++) ir_pool.shares[share].taken = 0;
  ir_pool.seats = threads - 1;
  ir_take_chunks(0);
  for (int taken = threads - 1 - atomic_exchange(&ir_pool.seats, 0); ir_pool.finished < taken;) sched_yield();
  int status = ir_pool.status;
  ir_pool.busy = 0;
  return status;
}"""
    )
    .replace("MIN_WORK", str(MIN_WORK))
    .replace("MAX_THREADS", str(MAX_THREADS))
)


class Tasks:
    def __init__(self, writer: Writer, support: Support, definitions: list[str], defined: list[str]) -> None:
        self.writer = writer
        self.support = support
        self.definitions = definitions
        self.defined = defined

    @contextmanager
    def outlined(self, start: str, stop: str, work: str, threads: int | None) -> Iterator[tuple[str, str]]:
        """Move what is written inside to a function of a range, and call it in chunks. Yields the range's names."""
        writer = self.writer
        outer_lines, outer_indent = writer.lines, writer.indent
        captured: dict[Variable, None] = {}
        writer.lines, writer.indent, writer.captured, writer.outer_depth = [], 0, captured, writer.depth
        with writer.scope():
            yield "ir_begin", "ir_end"
        body = writer.lines
        writer.lines, writer.indent, writer.captured = outer_lines, outer_indent, None

        name = f"{ENTRY}_loop{len(self.defined)}"
        self.defined += [name, f"{name}_task", f"{name}_shared"]
        variables = list(captured)
        fields = " ".join(f"{_declaration(each, '')};" for each in variables) or "char none;"
        # `restrict` counts only on parameters, which is why the task unpacks its struct into a call.
        users = Counter(each.memory for each in variables)
        params = [
            _declaration(each, "restrict " if each.memory and each.memory.exclusive and users[each.memory] == 1 else "")
            for each in variables
        ]
        args = [f"shared->{each.name}" for each in variables]
        lines = [
            f"static int {name}({', '.join(['int64_t ir_begin', 'int64_t ir_end', *params])}) {{",
            *body,
            "  return 0;",
            "}",
            "",
            f"struct {name}_shared {{ {fields} }};",
            f"static int {name}_task(const void *raw, int64_t begin, int64_t end) {{",
            f"  const struct {name}_shared *shared = raw;" if variables else "  (void)raw;",
            f"  return {name}({', '.join(['begin', 'end', *args])});",
            "}",
        ]
        self.definitions.append("\n".join(lines))

        values = ", ".join(f"(void *){each.name}" if each.is_array else each.name for each in variables) or "0"
        for each in variables:
            each.is_read = True
        status, parallel = writer.variable("status", "int").name, self.support.fixed("ir_parallel")
        shared = f"&(struct {name}_shared){{{values}}}"
        writer.line(f"int {status} = {parallel}({name}_task, {shared}, {start}, {stop}, {work}, {threads or 0});")
        writer.line(f"if ({status}) return {status};")


def _declaration(variable: Variable, qualifier: str) -> str:
    return f"{variable.ctype} {'*' + qualifier if variable.is_array else ''}{variable.name}"
