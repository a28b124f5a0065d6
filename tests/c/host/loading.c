/* Loads and unloads the library as a plugin host does: `loading LIBRARY COPY_OF_IT`. It does not link it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform.h"
#include "plumbray.h"

#define EXPECT(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(EXIT_FAILURE)))
#define FROM(module, function) (__extension__(__typeof__(&function))(void (*)(void)) find_symbol(module, #function))

/* Enough for a batch to start threads. */
enum { ROUNDS = 1000, RAYS = 2100 };
static plumb_ray rays[RAYS];
static plumb_hit hits[RAYS];

static plumb_mesh *make_floor(void *module, double z) {
  const double corners[] = {0, 0, z, 4, 0, z, 0, 4, z};
  const plumb_geometry floor = {.struct_size = sizeof floor, .positions = corners, .vertex_count = 3, .triangle_count = 1};
  plumb_mesh *mesh;
  EXPECT(FROM(module, plumb_mesh_create)(&floor, NULL, &mesh) == PLUMB_OK);
  return mesh;
}

static plumb_status cast(void *module, plumb_mesh *mesh) {
  return FROM(module, plumb_raycast)(mesh, rays, RAYS, NULL, hits);
}

/* The thread has used the library, and so ends with our thread-local data to clean up. */
THREAD_BODY(load_use_and_unload) {
  void *module = load_module(argument);
  EXPECT(module);
  plumb_mesh *mesh = make_floor(module, 2);
  EXPECT(cast(module, mesh) == PLUMB_OK && hits[RAYS - 1].t == 7);
  EXPECT(FROM(module, plumb_mesh_destroy)(mesh) == PLUMB_OK && cast(module, mesh) == PLUMB_ERROR_INVALID_HANDLE);
  EXPECT(unload_module(module));
  return 0;
}

static void two_copies_refuse_each_others_handles(char **paths) {
  void *modules[] = {load_module(paths[0]), load_module(paths[1])};
  EXPECT(modules[0] && modules[1] && modules[0] != modules[1]);
  plumb_mesh *meshes[] = {make_floor(modules[0], 0), make_floor(modules[1], 1)};
  for (int i = 0; i < 2; ++i) {
    EXPECT(cast(modules[i], meshes[1 - i]) == PLUMB_ERROR_INVALID_HANDLE);
    EXPECT(FROM(modules[i], plumb_mesh_destroy)(meshes[1 - i]) == PLUMB_ERROR_INVALID_HANDLE);
  }
  for (int i = 0; i < 2; ++i) {
    EXPECT(cast(modules[i], meshes[i]) == PLUMB_OK && hits[0].t == 9 - i);
    EXPECT(FROM(modules[i], plumb_mesh_destroy)(meshes[i]) == PLUMB_OK && unload_module(modules[i]));
  }
}

int main(int argc, char **argv) {
  EXPECT(argc == 3);
  for (int i = 0; i < RAYS; ++i) rays[i] = (plumb_ray){{1, 1, 9}, {0, 0, -1}, 0, INFINITY};
  two_copies_refuse_each_others_handles(argv + 1);
  for (int round = 0; round < ROUNDS; ++round) {
    thread other;
    if (round % 2 == 0) load_use_and_unload(argv[1]);
    else EXPECT(start_thread(&other, load_use_and_unload, argv[1]) && join_thread(other));
  }
  puts("passed");
  return 0;
}
