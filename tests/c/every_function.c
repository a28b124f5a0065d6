/* Calls the ray and scene functions through the header, so that its layouts and the exports are both checked. */
#include <math.h>
#include <string.h>

#include "expect.h"

typedef struct { float position[3], temperature; } vertex;

static vertex square[4] = {{{0, 0, 0}, 10}, {{4, 0, 0}, 20}, {{4, 4, 0}, 30}, {{0, 4, 0}, 40}};
static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
static const plumb_part parts[] = {{0, 1, 70}, {1, 1, 80}};
static const plumb_geometry geometry = {
    .struct_size = sizeof(plumb_geometry), .position_format = PLUMB_POSITION_F32, .index_format = PLUMB_INDEX_U16,
    .positions = square, .position_stride = sizeof(vertex), .vertex_count = 4,
    .indices = indices, .triangle_count = 2, .parts = parts, .part_count = 2};
static const plumb_ray down = {{1, 2, 10}, {0, 0, -2}, 0, INFINITY};

static plumb_transform raised(double z) { return (plumb_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, z}}; }

static plumb_hit first_hit(plumb_target target, const plumb_query_options *options) {
  plumb_hit hit;
  OK(plumb_raycast(target, &down, 1, options, &hit));
  return hit;
}

static int32_t count_and_cancel(void *calls, double fraction) {
  ++*(int *)calls;
  return fraction == 0;
}

static void names_and_errors(void) {
  int calls = 0;
  plumb_build_options options = {.struct_size = sizeof options, .progress = count_and_cancel, .user_data = &calls};
  plumb_mesh *mesh;
  EXPECT(plumb_version() > 0);
  EXPECT(strcmp(plumb_status_name(PLUMB_OK), "PLUMB_OK") == 0);
  EXPECT(strcmp(plumb_status_name(PLUMB_ERROR_INTERNAL), "PLUMB_ERROR_INTERNAL") == 0);
  EXPECT(plumb_status_name(-1) != NULL && plumb_status_name(9999) != NULL);
  EXPECT(plumb_mesh_create(&geometry, &options, &mesh) == PLUMB_ERROR_CANCELLED && calls == 1);
  EXPECT(strstr(plumb_last_error(), "cancel") != NULL);
}

static void without_a_handle(void) {
  const plumb_vec3 corners[3] = {{0, 0, 0}, {4, 4, 0}, {0, 4, 0}};
  plumb_hit hit;
  size_t offsets[2];
  OK(plumb_raycast_triangle(corners, &down, PLUMB_CULL_BACK, &hit));
  EXPECT(hit.t == 5 && hit.u == 0.25 && hit.v == 0.25 && hit.part == PLUMB_NO_PART);
  OK(plumb_raycast_geometry(&geometry, &down, 1, NULL, &hit));
  EXPECT(hit.t == 5 && hit.part_tag == 80);
  OK(plumb_raycast_geometry_all(&geometry, &down, 1, NULL, &hit, 1, offsets));
  EXPECT(offsets[1] == 1 && hit.triangle == 1);
}

static void on_a_mesh(const plumb_mesh *mesh) {
  plumb_hit hit = first_hit(mesh, NULL);
  plumb_attribute heat = {.struct_size = sizeof heat, .format = PLUMB_POSITION_F32,
                          .values = &square[0].temperature, .stride = sizeof(vertex), .vertex_count = 4};
  plumb_info info = {.struct_size = sizeof info};
  plumb_triangle triangle = {.struct_size = sizeof triangle};
  plumb_vec3 beyond;
  double temperature;
  EXPECT(hit.flags == (PLUMB_HIT_FOUND | PLUMB_HIT_FRONT) && hit.point.y == 2 && hit.normal.z == 1);
  EXPECT(hit.triangle == 1 && hit.part == 1 && hit.part_tag == 80 && hit.instance == 0);
  OK(plumb_interpolate(mesh, &hit, 1, &heat, &temperature));
  EXPECT(temperature == 22.5);
  OK(plumb_step_clear(mesh, &hit, 1, PLUMB_SIDE_BEYOND, &beyond));
  EXPECT(beyond.z < 0 && beyond.z > -1e-13);
  OK(plumb_get_info(mesh, &info));
  EXPECT(info.triangle_count == 2 && info.part_count == 2 && info.bounds.max.y == 4 && info.wear == 1);
  OK(plumb_get_triangle(mesh, 0, 1, &triangle));
  EXPECT(triangle.vertices[2] == 3 && triangle.corners[1].x == 4 && triangle.part_tag == 80);
}

/* Leaves element 1 of model 3 at height 2, and element 2 of model 0 at height 6. */
static void editing(plumb_scene *scene, const plumb_mesh *mesh) {
  const plumb_transform up = raised(1);
  const plumb_element gone = {.element = 9};
  plumb_placement placement = {.struct_size = sizeof placement, .model = 3, .element = 1, .category = -5};
  const plumb_edit edits[] = {{.kind = PLUMB_EDIT_ADD, .element = 2, .mesh = mesh, .transform = raised(6)},
                              {.kind = PLUMB_EDIT_ADD, .element = 8, .mesh = mesh, .transform = raised(8)},
                              {.kind = PLUMB_EDIT_ADD, .element = 9, .mesh = mesh, .transform = raised(9)}};
  plumb_instance_info info = {.struct_size = sizeof info};
  plumb_instance instance, added[3];
  OK(plumb_scene_add(scene, mesh, &placement, &instance));
  OK(plumb_scene_set_transform(scene, instance, &up));
  OK(plumb_scene_move_model(scene, 3, &up));
  OK(plumb_scene_edit(scene, edits, 3, added));
  OK(plumb_scene_remove(scene, added[1]));
  OK(plumb_scene_remove_elements(scene, &gone, 1));
  OK(plumb_scene_optimize(scene, NULL));
  OK(plumb_scene_get_instance(scene, instance, &info));
  EXPECT(info.model == 3 && info.category == -5 && info.transform.origin.z == 2 && info.mesh == mesh);
  EXPECT(first_hit(scene, NULL).instance == added[0]);
}

static void on_a_scene(const plumb_scene *scene) {
  const plumb_element upper = {.element = 2}, link = {.model = 3, .flags = PLUMB_ELEMENT_WHOLE_MODEL};
  plumb_filter lists = {.struct_size = sizeof lists, .elements = &upper, .element_count = 1};
  plumb_filter filter = {.struct_size = sizeof filter};
  plumb_query_options options = {.struct_size = sizeof options, .kernel = PLUMB_KERNEL_BASELINE, .filter = &filter};
  plumb_prepared_filter *prepared;
  plumb_hit hits[2];
  size_t offsets[2];
  uint8_t answer;
  EXPECT(plumb_raycast_all(scene, &down, 1, NULL, NULL, 0, offsets) == PLUMB_ERROR_BUFFER_TOO_SMALL);
  EXPECT(offsets[1] == 2);
  OK(plumb_raycast_all(scene, &down, 1, NULL, hits, offsets[1], offsets));
  EXPECT(hits[0].t == 2 && hits[1].t == 4 && hits[1].model == 3 && hits[1].element == 1 && hits[1].category == -5);

  OK(plumb_filter_prepare(&lists, &prepared));
  filter.prepared = prepared;
  EXPECT(first_hit(scene, &options).t == 4);
  options.ignore_each = &link;
  OK(plumb_raycast_any(scene, &down, 1, &options, &answer));
  EXPECT(answer == PLUMB_ANSWER_NO);
  OK(plumb_filter_destroy(prepared));
}

static void files(void) {
  static const char text[] = "o Roof\nv -9 -9 1\nv 9 -9 1\nv 0 9 1\nvn 0 0 1\nf 1//1 2//1 3//1\n";
  plumb_mesh *mesh;
  plumb_mesh_counts counts = {.triangle_count = 1};
  plumb_vec3 normal;
  plumb_hit hit;
  uint32_t indices[3];
  char name[5];
  size_t size;
  EXPECT(plumb_mesh_load("nowhere.stl", NULL, &mesh) == PLUMB_ERROR_IO && mesh == NULL);
  OK(plumb_mesh_load_memory(text, sizeof text - 1, NULL, &mesh));
  hit = first_hit(mesh, NULL);
  OK(plumb_mesh_get_part_name(mesh, hit.part, name, sizeof name, &size));
  OK(plumb_interpolate_loaded(mesh, &hit, 1, PLUMB_LOADED_NORMAL, &normal));
  OK(plumb_mesh_get_arrays(mesh, &counts, NULL, indices, NULL));
  EXPECT(strcmp(name, "Roof") == 0 && size == 5 && normal.z == 1 && counts.vertex_count == 3 && indices[2] == 2);
  OK(plumb_mesh_destroy(mesh));
}

static void shells(void) {
  static const plumb_vec3 corners[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 1}};
  static const uint32_t sides[] = {0, 1, 3, 1, 2, 3, 2, 0, 3};
  const plumb_geometry tent = {.struct_size = sizeof tent, .positions = corners, .vertex_count = 4,
                               .indices = sides, .triangle_count = 3};
  plumb_info info = {.struct_size = sizeof info};
  plumb_info older = {.struct_size = offsetof(plumb_info, solid_count), .solid_count = 7, .sheet_count = 9};
  plumb_mesh *mesh;
  OK(plumb_mesh_create(&tent, NULL, &mesh));
  OK(plumb_get_info(mesh, &info));
  EXPECT(info.solid_count == 0 && info.cavity_count == 0 && info.sheet_count == 1 && info.flags == 0);
  OK(plumb_mesh_set_shells(mesh, PLUMB_SHELLS_SOLID));
  OK(plumb_get_info(mesh, &info));
  EXPECT(info.solid_count == 1 && info.cavity_count == 0 && info.sheet_count == 0 && info.flags == PLUMB_INFO_REPAIRED);
  /* A host whose plumb_info ends at `wear` keeps the memory after it. */
  OK(plumb_get_info(mesh, &older));
  EXPECT(older.wear == 1 && older.solid_count == 7 && older.sheet_count == 9);
  OK(plumb_mesh_destroy(mesh));
}

int main(void) {
  plumb_mesh *mesh;
  plumb_scene *scene, *snapshot;
  names_and_errors();
  without_a_handle();
  files();
  shells();
  OK(plumb_mesh_create(&geometry, NULL, &mesh));
  on_a_mesh(mesh);
  OK(plumb_scene_create(NULL, &scene));
  editing(scene, mesh);
  on_a_scene(scene);

  OK(plumb_scene_snapshot(scene, &snapshot));
  for (int i = 0; i < 4; ++i) square[i].position[2] = 2;
  OK(plumb_mesh_refit(mesh, &geometry));
  OK(plumb_mesh_rebuild(mesh, NULL, NULL));
  EXPECT(first_hit(scene, NULL).t == 1 && first_hit(snapshot, NULL).t == 2);

  OK(plumb_mesh_destroy(mesh));
  OK(plumb_scene_destroy(scene));
  OK(plumb_scene_destroy(snapshot));
  EXPECT(plumb_scene_destroy(scene) == PLUMB_ERROR_INVALID_HANDLE);
  puts("passed");
  return EXIT_SUCCESS;
}
