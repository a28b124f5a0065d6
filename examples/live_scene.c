/* Mirrors a model that its user is editing: place, pick, hide, move, snapshot and delete, with no commit. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "plumbray.h"

enum { FLOORS = 1, ROOFS = 2 }; /* categories are the host's own numbers */

static void check(plumb_status status) {
  if (status == PLUMB_OK) return;
  fprintf(stderr, "%s: %s\n", plumb_status_name(status), plumb_last_error());
  exit(EXIT_FAILURE);
}

/* Map coordinates need no recentring. */
static plumb_transform on_site(double east, double height) {
  return (plumb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2600000 + east, 1200000, height}};
}

static plumb_instance place(plumb_scene *scene, const plumb_mesh *mesh, uint64_t element, int64_t category,
                            plumb_transform transform) {
  plumb_placement placement = {
      .struct_size = sizeof placement, .element = element, .category = category, .transform = &transform};
  plumb_instance instance;
  check(plumb_scene_add(scene, mesh, &placement, &instance));
  return instance;
}

static void pick(const char *label, const plumb_scene *scene, const plumb_filter *filter) {
  plumb_ray ray = {.origin = {2600004, 1200003, 100}, .direction = {0, 0, -1}, .t_max = INFINITY};
  plumb_query_options options = {.struct_size = sizeof options, .filter = filter};
  plumb_hit hit;
  check(plumb_raycast(scene, &ray, 1, &options, &hit));
  if (hit.flags & PLUMB_HIT_FOUND) printf("%-22s element %" PRIu64 " at z = %g\n", label, hit.element, hit.point.z);
  else printf("%-22s nothing\n", label);
}

int main(void) {
  const double corners[] = {0, 0, 0, 8, 0, 0, 8, 6, 0, 0, 6, 0};
  const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
  plumb_geometry geometry = {
      .struct_size = sizeof geometry, .positions = corners, .vertex_count = 4, .indices = indices, .triangle_count = 2};
  plumb_mesh *slab;
  plumb_scene *scene, *snapshot;
  check(plumb_mesh_create(&geometry, NULL, &slab));
  check(plumb_scene_create(NULL, &scene));
  place(scene, slab, 101, FLOORS, on_site(0, 3));
  plumb_instance roof = place(scene, slab, 102, ROOFS, on_site(0, 6));
  check(plumb_mesh_destroy(slab)); /* the scene keeps it alive */
  pick("looking down:", scene, NULL);

  const int64_t hidden[] = {ROOFS};
  plumb_filter no_roofs = {.struct_size = sizeof no_roofs, .categories = hidden, .category_count = 1};
  pick("with roofs hidden:", scene, &no_roofs);

  /* A background job would hold the snapshot while the user goes on editing. */
  check(plumb_scene_snapshot(scene, &snapshot));
  plumb_transform aside = on_site(20, 6);
  check(plumb_scene_set_transform(scene, roof, &aside));
  pick("after moving the roof:", scene, NULL);
  pick("in the snapshot:", snapshot, NULL);

  plumb_element deleted = {.element = 101};
  check(plumb_scene_remove_elements(scene, &deleted, 1));
  pick("after a deletion:", scene, NULL);

  check(plumb_scene_destroy(snapshot));
  check(plumb_scene_destroy(scene));
  return EXIT_SUCCESS;
}
