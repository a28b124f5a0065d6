/* Prints the tour's hash, which must not depend on the tree, the kernel, the threads or the host's
 * floating-point mode. Each call must also put that mode back.
 *
 * `same_answers comma` runs in the environment's locale, which must have a decimal comma.
 * `same_answers once` takes one tour, on all threads. */
#include <inttypes.h>
#include <locale.h>

#include "platform.h"
#include "tour.h"

#if defined(__x86_64__)
#include <xmmintrin.h>
#define read_mode() (_mm_getcsr() & ~0x3Fu)
#define write_mode _mm_setcsr
enum { USUAL = 0x1F80, UPWARD = 0x5F80, DOWNWARD = 0x3F80, FLUSHING_TRUNCATING = 0xFFC0, TRAPPING = 0 };
#else
#define read_mode __builtin_aarch64_get_fpcr
#define write_mode __builtin_aarch64_set_fpcr
enum { USUAL = 0, UPWARD = 1 << 22, DOWNWARD = 2 << 22, FLUSHING_TRUNCATING = 7 << 22, TRAPPING = 0x9F00 };
#endif

static const struct {
  uint32_t tree, kernel, threads, mode;
} settings[] = {{PLUMB_TREE_SAH, PLUMB_KERNEL_AUTO, 0, USUAL},
                {PLUMB_TREE_SAH, PLUMB_KERNEL_BASELINE, 1, FLUSHING_TRUNCATING},
                {PLUMB_TREE_MIDPOINT, PLUMB_KERNEL_AUTO, 2, UPWARD},
                {PLUMB_TREE_OCTREE, PLUMB_KERNEL_AUTO, 3, TRAPPING},
                {PLUMB_TREE_MIDPOINT, PLUMB_KERNEL_BASELINE, 0, DOWNWARD}};

static unsigned wanted_mode, host_mode;

static int32_t expect_the_hosts_mode(void *unused, double fraction) {
  (void)unused, (void)fraction;
  EXPECT(read_mode() == host_mode);
  return 0;
}

static void before_call(tour *t) {
  t->build.progress = t->query.progress = t->step % 2 ? expect_the_hosts_mode : NULL;
  write_mode(wanted_mode);
  /* Most Arm cores cannot trap, and ignore those bits. */
  host_mode = read_mode();
}

static int after_call(tour *t, plumb_status status) {
  const unsigned mode = read_mode();
  write_mode(USUAL);
  if (status != PLUMB_OK || mode != host_mode) fprintf(stderr, "in %s\n", t->call);
  EXPECT(status == PLUMB_OK && mode == host_mode);
  return 1;
}

static void messages_have_decimal_points(void) {
  const double corners[9] = {0.5, 0, INFINITY};
  const plumb_geometry bad = {.struct_size = sizeof bad, .positions = corners, .vertex_count = 3, .triangle_count = 1};
  plumb_mesh *mesh;
  EXPECT(plumb_mesh_create(&bad, NULL, &mesh) != PLUMB_OK && strstr(plumb_last_error(), "0.5"));
}

THREAD_BODY(compare_tours) {
  const char *option = argument;
  model m = make_model(1);
  uint64_t first = 0;
  if (strcmp(option, "comma") == 0) EXPECT(setlocale(LC_ALL, "") && *localeconv()->decimal_point == ',');
  for (size_t i = 0; i < (strcmp(option, "once") == 0 ? 1 : COUNT(settings)); ++i) {
    wanted_mode = settings[i].mode;
    const uint64_t hash = take_the_tour(&m, settings[i].tree, settings[i].kernel, settings[i].threads);
    if (i == 0) first = hash;
    if (hash != first) fprintf(stderr, "with settings %u\n", (unsigned)i);
    EXPECT(hash == first);
  }
  messages_have_decimal_points();
  free_model(&m);
  printf("%016" PRIx64 "\n", first);
  return 0;
}

/* What Rust keeps for a thread is freed when that thread ends. Valgrind would report the main thread's. */
int main(int argc, char **argv) {
  thread other;
  EXPECT(start_thread(&other, compare_tours, argc > 1 ? argv[1] : "") && join_thread(other));
  return 0;
}
