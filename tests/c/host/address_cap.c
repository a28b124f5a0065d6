/* Makes each call of the tour under a cap on address space that rises until the call fits. For Linux. */
#define _GNU_SOURCE
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "rehearsal.h"

static size_t room, refusals;

static void set_cap(rlim_t bytes) {
  struct rlimit limit;
  EXPECT(getrlimit(RLIMIT_AS, &limit) == 0);
  limit.rlim_cur = bytes < limit.rlim_max ? bytes : limit.rlim_max;
  EXPECT(setrlimit(RLIMIT_AS, &limit) == 0);
}

static void leave_room(size_t bytes) {
  size_t pages;
  FILE *usage = fopen("/proc/self/statm", "r");
  EXPECT(usage && fscanf(usage, "%zu", &pages) == 1 && fclose(usage) == 0);
  set_cap(pages * (size_t)sysconf(_SC_PAGESIZE) + bytes);
}

static void before_call(tour *t) { is_rehearsal ? rehearse(t) : leave_room(room); }

static int after_call(tour *t, plumb_status status) {
  set_cap(RLIM_INFINITY);
  if (status == PLUMB_ERROR_OUT_OF_MEMORY) {
    EXPECT(strstr(plumb_last_error(), "memory") && is_as_rehearsed(t));
    room += room / 2 + (400 << 10);
    ++refusals;
    return 0;
  }
  OK(status);
  room = 0;
  return 1;
}

static void a_mesh_far_too_large(void) {
  uint64_t seed = 1;
  const plumb_geometry huge = ground(&seed, 1000);
  plumb_mesh *mesh;
  leave_room(100 << 20);
  EXPECT(plumb_mesh_create(&huge, NULL, &mesh) == PLUMB_ERROR_OUT_OF_MEMORY && mesh == NULL);
  set_cap(RLIM_INFINITY);
}

/* The stack cannot grow under the cap either. */
static void grow_the_stack(void) {
  volatile char depth[256 << 10];
  for (size_t i = 0; i < sizeof depth; i += 1024) depth[i] = 0;
}

int main(void) {
  /* Or what earlier calls have freed would be room for later ones. */
  mallopt(M_MMAP_THRESHOLD, 32 << 10);
  grow_the_stack();
  const model m = make_model(1);
  const uint64_t hash = take_the_tour(&m, PLUMB_TREE_SAH, PLUMB_KERNEL_AUTO, 1);
  is_rehearsal = 0;
  a_mesh_far_too_large();
  EXPECT(take_the_tour(&m, PLUMB_TREE_SAH, PLUMB_KERNEL_AUTO, 0) == hash && refusals > 20);
  puts("passed");
  return 0;
}
