/* Fails each place at which the tour allocates, in a child process: `failed_allocations SIZE`. For glibc.
 *
 * The call must then return OUT_OF_MEMORY and change nothing, or make do and be right. A place that
 * aborts instead is allowed only for small blocks, within room that the same call has shown to be there.
 * No thread can start either, so the calling one must do all the work. */
#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rehearsal.h"

enum { FRAMES = 10, SMALL = 96 << 10, LARGE = 1 << 20, COMMON = 1024 };
enum outcome { UNTRIED, SURVIVES = 10, ABORTS };

static struct place {
  uint64_t frames;
  enum outcome outcome;
} places[1 << 14];
static unsigned survived, threads_refused, times_seen[COMMON];
/* `ceiling` is as much as the present call has shown that it can have in use. */
static size_t in_use, ceiling;
static int is_watching, is_child;
static const char *call;

static void fail(const char *fault, size_t size) {
  void *frames[24];
  fprintf(stderr, "%s: an allocation of %zu bytes %s\n", call, size, fault);
  backtrace_symbols_fd(frames, backtrace(frames, COUNT(frames)), STDERR_FILENO);
  _exit(EXIT_FAILURE);
}

static struct place *this_place(void) {
  void *frames[FRAMES];
  uint64_t hash = 0;
  note(&hash, frames, (size_t)backtrace(frames, FRAMES) * sizeof *frames);
  size_t at = hash % COUNT(places);
  while (places[at].outcome != UNTRIED && places[at].frames != hash) at = (at + 1) % COUNT(places);
  places[at].frames = hash;
  return &places[at];
}

static void leave_as_aborted(int signal) {
  (void)signal;
  _exit(ABORTS);
}

/* Returns UNTRIED in the child. */
static enum outcome try_failing(size_t size) {
  int status;
  if (fork() == 0) {
    is_child = 1;
    signal(SIGABRT, leave_as_aborted);
    close(STDERR_FILENO);
    return UNTRIED;
  }
  wait(&status);
  const int outcome = WIFEXITED(status) ? WEXITSTATUS(status) : UNTRIED;
  if (outcome != SURVIVES && outcome != ABORTS) fail("failed, and the call went wrong", size);
  survived += outcome == SURVIVES;
  return outcome;
}

static int is_granted(size_t size) {
  const int has_room = in_use + size <= ceiling;
  /* Finding the place is slow, and these blocks come by the million. */
  if (!is_watching || (has_room && size < COMMON && ++times_seen[size] > 50)) return 1;
  is_watching = 0;
  struct place *place = this_place();
  if (place->outcome == UNTRIED && (place->outcome = try_failing(size)) == UNTRIED) return 0;
  if (place->outcome == ABORTS && size > SMALL) fail("aborts if it fails", size);
  if (place->outcome == ABORTS && !has_room) fail("aborts if it fails, and room for it was not checked", size);
  /* Any large block may have been the last that there was. */
  if (size >= LARGE || !has_room) ceiling = in_use + size;
  return is_watching = 1;
}

void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static void *allocate(size_t alignment, size_t size) {
  void *block = is_granted(size) ? __libc_memalign(alignment, size) : NULL;
  in_use += malloc_usable_size(block);
  return block;
}

void free(void *block) {
  in_use -= malloc_usable_size(block);
  __libc_free(block);
}

void *malloc(size_t size) { return allocate(16, size); }

int posix_memalign(void **out, size_t alignment, size_t size) {
  return (*out = allocate(alignment, size)) ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
  void *block = allocate(16, count * size);
  return block ? memset(block, 0, count * size) : NULL;
}

void *realloc(void *old, size_t size) {
  const size_t held = malloc_usable_size(old);
  void *block = old && size <= held ? old : allocate(16, size);
  if (block && old && block != old) memcpy(block, old, held), free(old);
  return block;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
  (void)thread, (void)attributes, (void)run, (void)argument;
  ++threads_refused;
  return EAGAIN;
}

static void leave_child(const tour *t) { _exit(is_as_rehearsed(t) ? SURVIVES : EXIT_FAILURE); }

static void before_call(tour *t) {
  if (is_child) leave_child(t);
  if (is_rehearsal) rehearse(t);
  memset(times_seen, 0, sizeof times_seen);
  call = t->call;
  ceiling = in_use;
  is_watching = !is_rehearsal;
}

static int after_call(tour *t, plumb_status status) {
  is_watching = 0;
  if (is_child && status == PLUMB_ERROR_OUT_OF_MEMORY) leave_child(t);
  OK(status);
  return 1;
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  const model m = make_model((uint32_t)atoi(argv[1]));
  /* Each abort would print one, slowly. */
  unsetenv("RUST_BACKTRACE");
  const uint64_t hash = take_the_tour(&m, PLUMB_TREE_SAH, PLUMB_KERNEL_AUTO, 1);
  EXPECT(threads_refused == 0);
  is_rehearsal = 0;
  EXPECT(take_the_tour(&m, PLUMB_TREE_SAH, PLUMB_KERNEL_AUTO, 0) == hash);
  if (is_child) _exit(SURVIVES);
  EXPECT(survived > 100 && (threads_refused > 0 || sysconf(_SC_NPROCESSORS_ONLN) == 1));
  printf("survived %u\n", survived);
  return 0;
}
