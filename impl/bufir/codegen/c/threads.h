/* The thread pool. It is not OpenMP's: libgomp hangs after a fork, and clang often comes without libomp. */

//: ir_parallel
typedef int ir_task(const void *shared, int64_t begin, int64_t end);
static int ir_parallel(ir_task *task, const void *shared, int64_t begin, int64_t end, double work, int threads);

//: pool
/* The caller takes chunks of a loop like any helper, so it needs none to exist: a fork is harmless.
   Helpers wait by spinning, and leave once they have been idle for 5 ms. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* Optimising the pool takes gcc as long as five kernels do, and saves a loop some nanoseconds. */
#ifndef __clang__
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif

/* Seconds for which a thread waits without a system call, which would make it late. */
#define IR_EAGER 1e-4

/* A cache line can take 0.2 us to move between cores, so a short loop moves just two: the job's, and the result's. */
static struct {
  _Alignas(64) atomic_int seats;
  ir_task *task;
  const void *shared;
  uint64_t begin, count, threads, chunks;
  _Alignas(64) atomic_uint finished;
  atomic_int status;
  _Alignas(64) atomic_int busy;
  atomic_int starting, helpers, cores;
  unsigned awaited;
  int was_alone;
  pid_t process;
  struct { _Alignas(64) atomic_uint_fast64_t taken; } shares[IR_MAX_THREADS];
} ir_pool;

static int64_t ir_chunk_start(uint64_t chunk) {
  uint64_t all = ir_pool.threads * ir_pool.chunks;
  uint64_t offset = ir_pool.count / all * chunk + ir_pool.count % all * chunk / all;
  /* Long chunks start on whole vectors and cache lines, if the loop does. */
  if (chunk < all && ir_pool.count / all >= 1024) offset -= offset % 64;
  return (int64_t)(ir_pool.begin + offset);
}

static void ir_run_chunk(uint64_t chunk) {
  int status = ir_pool.task(ir_pool.shared, ir_chunk_start(chunk), ir_chunk_start(chunk + 1));
  if (status) ir_pool.status = status;
}

/* A thread starts on its own share, whose data its cache may still hold. In a long loop it then helps with the others. */
static void ir_run_share(uint64_t own) {
  if (ir_pool.chunks == 1) {
    ir_run_chunk(own);
    return;
  }
  for (uint64_t turn = 0; turn < ir_pool.threads; turn++) {
    uint64_t share = (own + turn) % ir_pool.threads;
    for (uint64_t chunk; (chunk = ir_pool.shares[share].taken++) < ir_pool.chunks;) {
      ir_run_chunk(share * ir_pool.chunks + chunk);
    }
  }
}

/* The number, from 1, of a share that nobody has begun, or else 0. */
static int ir_take_seat(void) {
  int seats = ir_pool.seats;
  while (seats && !atomic_compare_exchange_weak(&ir_pool.seats, &seats, seats - 1)) {}
  return seats;
}

static double ir_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#ifdef CPU_COUNT
static int ir_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? (int)sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&cores);
}

/* Linux may queue a new thread behind its busy parent for milliseconds. */
static void ir_send_away(pthread_t helper) {
  cpu_set_t cores, others;
  if (sched_getaffinity(0, sizeof cores, &cores)) return;
  others = cores;
  CPU_CLR(sched_getcpu(), &others);
  if (!pthread_setaffinity_np(helper, sizeof others, &others)) pthread_setaffinity_np(helper, sizeof cores, &cores);
}
#else
static int ir_cores(void) { return (int)sysconf(_SC_NPROCESSORS_ONLN); }
static void ir_send_away(pthread_t helper) { (void)helper; }
#endif

static void *ir_help(void *unused) {
  while (ir_pool.starting) sched_yield();
  for (double last_job = ir_seconds(), idle; (idle = ir_seconds() - last_job) < 0.005;) {
    if (idle > IR_EAGER) sched_yield();
    int seat = ir_take_seat();
    if (seat) {
      ir_run_share((uint64_t)seat - 1);
      ir_pool.finished++;
      last_job = ir_seconds();
    }
  }
  ir_pool.helpers--;
  return unused;
}

static int ir_parallel(ir_task *task, const void *shared, int64_t begin, int64_t end, double work, int threads) {
  if (end <= begin) return 0;
  uint64_t count = (uint64_t)end - (uint64_t)begin;
  if (work < IR_MIN_WORK) return task(shared, begin, end);
  /* System calls cost as much as a small loop, so the system is asked again only when helpers are missing. */
  if (!threads && !ir_pool.helpers) ir_pool.cores = ir_cores();
  if (!threads) threads = ir_pool.cores ? (int)ir_pool.cores : ir_cores();
  if (threads > 4 * work / IR_MIN_WORK) threads = (int)(4 * work / IR_MIN_WORK);
  if (threads > IR_MAX_THREADS) threads = IR_MAX_THREADS;
  if ((uint64_t)threads > count) threads = (int)count;
  if (threads < 2 || atomic_exchange(&ir_pool.busy, 1)) return task(shared, begin, end);

  if ((ir_pool.was_alone || !ir_pool.process) && ir_pool.process != getpid()) {
    ir_pool.process = getpid();
    ir_pool.helpers = 0;
  }
  ir_pool.starting = 1;
  for (pthread_t helper; ir_pool.helpers < threads - 1 && !pthread_create(&helper, 0, ir_help, 0);) {
    ir_send_away(helper);
    pthread_detach(helper);
    ir_pool.helpers++;
  }
  ir_pool.starting = 0;
  /* In a short loop, moving a chunk's data to another core costs more than waiting for its owner. */
  uint64_t chunks = work < 4.0 * threads * IR_MIN_WORK ? 1 : 8;
  for (int share = 0; chunks > 1 && share < threads; share++) ir_pool.shares[share].taken = 0;
  ir_pool.task = task, ir_pool.shared = shared, ir_pool.begin = (uint64_t)begin, ir_pool.count = count;
  ir_pool.threads = (uint64_t)threads, ir_pool.chunks = chunks;
  atomic_store_explicit(&ir_pool.seats, threads - 1, memory_order_release);
  /* A core fetches past the end of its share, which holds up the start of the next. The caller has time for that. */
  ir_run_share((uint64_t)threads - 1);
  int joined = threads - 1;
  for (int seat; (seat = ir_take_seat()); joined--) ir_run_share((uint64_t)seat - 1);
  ir_pool.was_alone = !joined;
  ir_pool.awaited += (unsigned)joined;
  for (double since = ir_seconds(); ir_pool.finished != ir_pool.awaited;) {
    if (ir_seconds() - since > IR_EAGER) sched_yield();
  }
  int status = ir_pool.status;
  if (status) ir_pool.status = 0;
  ir_pool.busy = 0;
  return status;
}

#ifndef __clang__
#pragma GCC pop_options
#endif
