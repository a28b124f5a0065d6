/* The queries of the tour. A new kind of query belongs here. */

static void cast_rays(tour *t, plumb_target target) {
  const size_t count = t->model->query_count, capacity = 40 * count;
  const plumb_ray *rays = t->model->rays;
  plumb_hit *hits = NEW(plumb_hit, capacity);
  uint8_t *answers = NEW(uint8_t, count);
  size_t *offsets = NEW(size_t, count + 1);
  plumb_vec3 *points = NEW(plumb_vec3, count);
  CALL(plumb_raycast(target, rays, count, &t->query, hits));
  note_hits(&t->hash, hits, count);
  CALL(plumb_step_clear(target, hits, count, PLUMB_SIDE_FACING, points));
  note(&t->hash, points, count * sizeof *points);
  CALL(plumb_raycast_any(target, rays, count, &t->query, answers));
  note(&t->hash, answers, count);
  CALL(plumb_raycast_all(target, rays, count, &t->query, hits, capacity, offsets));
  note_hits(&t->hash, hits, offsets[count]);
  free(hits), free(answers), free(offsets), free(points);
}

static void describe(tour *t, plumb_target target) {
  plumb_info info = {.struct_size = sizeof info};
  CALL(plumb_get_info(target, &info));
  note(&t->hash, &info.flags, sizeof info.flags);
  note(&t->hash, &info.triangle_count, sizeof info.triangle_count);
  note(&t->hash, &info.bounds, sizeof info.bounds);
}

static void ask_everything(tour *t, const plumb_scene *scene) {
  cast_rays(t, scene);
  describe(t, scene);
}

static void ask_with_no_scene(tour *t) {
  enum { RAYS = 4 };
  const model *m = t->model;
  const plumb_attribute heights = {.struct_size = sizeof heights, .values = m->raised_ground.positions,
                                   .vertex_count = m->ground.vertex_count, .components = 3};
  plumb_hit hits[8 * RAYS];
  double blended[3 * RAYS];
  size_t offsets[RAYS + 1];
  describe(t, t->ground);
  describe(t, t->kinds[0]);
  CALL(plumb_raycast_geometry_all(&m->ground, m->rays, RAYS, &t->query, hits, COUNT(hits), offsets));
  note_hits(&t->hash, hits, offsets[RAYS]);
  CALL(plumb_raycast_geometry(&m->ground, m->rays, RAYS, &t->query, hits));
  note_hits(&t->hash, hits, RAYS);
  CALL(plumb_interpolate(t->ground, hits, RAYS, &heights, blended));
  note(&t->hash, blended, sizeof blended);
}
