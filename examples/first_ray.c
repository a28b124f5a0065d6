#include <math.h>
#include <stdio.h>

#include "plumbray.h"

int main(void) {
  const double corners[] = {0, 0, 0, 4, 0, 0, 0, 4, 2};
  plumb_geometry ramp = {.struct_size = sizeof ramp, .positions = corners, .vertex_count = 3, .triangle_count = 1};
  plumb_ray ray = {.origin = {1, 1, 3}, .direction = {0, 0, -1}, .t_max = INFINITY};
  plumb_mesh *mesh = NULL;
  plumb_hit hit;

  plumb_status status = plumb_mesh_create(&ramp, NULL, &mesh);
  if (status == PLUMB_OK) status = plumb_raycast(mesh, &ray, 1, NULL, &hit);
  if (status != PLUMB_OK) fprintf(stderr, "%s\n", plumb_last_error());
  else if (hit.flags & PLUMB_HIT_FOUND) printf("hit triangle %u at t = %g, z = %g\n", hit.triangle, hit.t, hit.point.z);
  plumb_mesh_destroy(mesh);
  return status;
}
