/* Exits while other threads build, edit and query, and destroys a scene on the way out. */
#include "platform.h"
#include "tour.h"

enum { THREADS = 3, CALLS_BEFORE_EXIT = 25 };
static unsigned calls;
static plumb_scene *global_scene;

static void before_call(tour *t) { (void)t; }

static int after_call(tour *t, plumb_status status) {
  (void)t;
  OK(status);
  if (__atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED) == CALLS_BEFORE_EXIT) exit(EXIT_SUCCESS);
  return 1;
}

/* As a plugin's global object does, after the exiting thread's own data is gone. */
static void destroy_the_global_scene(void) {
  const int is_destroyed = plumb_scene_destroy(global_scene) == PLUMB_OK;
  if (is_destroyed && plumb_scene_destroy(global_scene) == PLUMB_ERROR_INVALID_HANDLE) puts("passed");
}

THREAD_BODY(keep_touring) {
  while (take_the_tour(argument, PLUMB_TREE_SAH, PLUMB_KERNEL_AUTO, 0)) {}
  return 0;
}

int main(void) {
  model m = make_model(1);
  thread others[THREADS];
  OK(plumb_scene_create(NULL, &global_scene));
  atexit(destroy_the_global_scene);
  for (int i = 0; i < THREADS; ++i) EXPECT(start_thread(&others[i], keep_touring, &m));
  keep_touring(&m);
  return EXIT_FAILURE;
}
