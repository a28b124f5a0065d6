/* Calls the point queries through the header. */
#include <math.h>

#include "expect.h"

int main(void) {
  static const double corners[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
  static const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  const plumb_geometry geometry = {
      .struct_size = sizeof geometry, .positions = corners, .vertex_count = 4, .indices = indices, .triangle_count = 4};
  const plumb_vec3 points[] = {{1, 1, 0.25}, {1, 1, -2}}, down = {0, 0, -1}, directions[] = {{0, 0, 1}, {1, 0, 0}};
  const double hours[] = {1, 2.5};
  const plumb_sky sky = {.struct_size = sizeof sky, .directions = directions, .weights = hours, .direction_count = 2};
  plumb_mesh *mesh;
  uint8_t answers[2];
  plumb_element elements[2];
  plumb_hit hits[2];
  double values[2];
  OK(plumb_mesh_create(&geometry, NULL, &mesh));

  OK(plumb_contains(mesh, points, 2, PLUMB_INSIDE_AUTO, NULL, answers, elements));
  EXPECT(answers[0] == PLUMB_ANSWER_YES && answers[1] == PLUMB_ANSWER_NO && elements[1].flags == PLUMB_ELEMENT_NONE);
  OK(plumb_closest_point(mesh, points, 2, 2, NULL, hits));
  EXPECT(hits[0].t == 0.25 && hits[1].t == 2 && hits[1].flags == (PLUMB_HIT_FOUND | PLUMB_HIT_FRONT));
  OK(plumb_signed_distance(mesh, points, 2, INFINITY, PLUMB_INSIDE_PARITY, NULL, values, NULL));
  EXPECT(values[0] == -0.25 && values[1] == 2);
  OK(plumb_drape(mesh, points, 2, &down, PLUMB_DRAPE_TOP, NULL, values, hits));
  EXPECT(values[0] == -1.75 && values[1] == -4 && hits[1].point.z == 2);
  OK(plumb_visibility(mesh, points, NULL, 2, &sky, NULL, values));
  EXPECT(values[0] == 0 && values[1] == 2.5);

  OK(plumb_mesh_destroy(mesh));
  puts("passed");
  return EXIT_SUCCESS;
}
