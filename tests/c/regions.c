/* Calls selection, picking, spans and sections through the header. */
#include <math.h>

#include "expect.h"

static const plumb_vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
static const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};

static void selects(plumb_target target) {
  const plumb_box box = {{1, 1, 0}, {2, 2, 2}};
  const plumb_sphere sphere = {{0, 0, 0}, 2};
  const plumb_plane below_the_tip = {{0, 0, 1}, {0, 0, 1}};
  plumb_element found;
  size_t offsets[2];
  OK(plumb_select_boxes(target, &box, 1, PLUMB_SELECT_CROSSING, NULL, &found, 1, offsets));
  EXPECT(offsets[1] == 1 && found.element == 7 && found.model == 3);
  EXPECT(plumb_select_spheres(target, &sphere, 1, PLUMB_SELECT_WINDOW, NULL, NULL, 0, offsets) ==
         PLUMB_ERROR_BUFFER_TOO_SMALL);
  EXPECT(offsets[1] == 1);
  OK(plumb_select_convex(target, &below_the_tip, 1, 1, PLUMB_SELECT_WINDOW, NULL, &found, 1, offsets));
  EXPECT(offsets[1] == 0);
}

static void picks_and_measures(plumb_target target) {
  const plumb_ray down = {{0.125, 0.125, 5}, {0, 0, -1}, 0, INFINITY};
  const plumb_aperture aperture = {.struct_size = sizeof aperture, .snap = PLUMB_SNAP_CORNERS, .radius = 0.25};
  plumb_hit hit;
  plumb_span span;
  size_t offsets[2];
  OK(plumb_pick(target, &down, 1, &aperture, NULL, &hit));
  EXPECT((hit.flags & PLUMB_HIT_CORNER) && hit.t == 3 && hit.point.z == 2);
  OK(plumb_raycast_spans(target, &down, 1, NULL, &span, 1, offsets));
  EXPECT(offsets[1] == 1 && span.t_entry == 3.25 && span.t_exit == 5 && span.element.element == 7);
  EXPECT(span.entry.triangle == 2 && span.exit.normal.z == -1);
}

static void cuts(plumb_scene *scene) {
  const plumb_plane level = {{0, 0, 1}, {0, 0, 1}};
  plumb_section *section;
  plumb_polyline line;
  plumb_vec3 points[3];
  size_t line_count, point_count;
  OK(plumb_section_create(scene, &level, 1, PLUMB_SECTION_BOTH, 0, NULL, &section));
  OK(plumb_scene_destroy(scene));
  OK(plumb_section_count(section, &line_count, &point_count));
  EXPECT(line_count == 1 && point_count == 3);
  EXPECT(plumb_section_read(section, &line, 1, points, 2) == PLUMB_ERROR_BUFFER_TOO_SMALL);
  OK(plumb_section_read(section, &line, 1, points, 3));
  EXPECT(line.flags == PLUMB_POLYLINE_CLOSED && line.area == 0.5 && line.category == -4 && points[2].z == 1);
  EXPECT(plumb_mesh_destroy((plumb_mesh *)section) == PLUMB_ERROR_INVALID_HANDLE);
  OK(plumb_section_destroy(section));
  EXPECT(plumb_section_count(section, &line_count, &point_count) == PLUMB_ERROR_INVALID_HANDLE);
  OK(plumb_section_destroy(NULL));
}

int main(void) {
  const plumb_geometry geometry = {.struct_size = sizeof geometry, .positions = corners, .vertex_count = 4,
                                   .indices = indices, .triangle_count = 4};
  const plumb_placement placement = {.struct_size = sizeof placement, .model = 3, .element = 7, .category = -4};
  plumb_mesh *mesh;
  plumb_scene *scene;
  OK(plumb_mesh_create(&geometry, NULL, &mesh));
  OK(plumb_scene_create(NULL, &scene));
  OK(plumb_scene_add(scene, mesh, &placement, NULL));
  OK(plumb_mesh_destroy(mesh));
  selects(scene);
  picks_and_measures(scene);
  cuts(scene);
  puts("passed");
  return 0;
}
