/* The input of the tour. It uses only arithmetic that rounds alike on every platform, and no libm. */
#ifndef MODEL_H
#define MODEL_H
#include <math.h>
#include <string.h>

#include "../expect.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define NEW(type, count) ((type *)allocated(calloc((count) + 1, sizeof(type))))

static void *allocated(void *memory) {
  EXPECT(memory != NULL);
  return memory;
}

/* Map coordinates, where single precision would show. */
static const plumb_vec3 SITE = {2600000.1, 1200000.2, 400.3};
enum { WIDTH = 48, PIPE_SIDES = 12, KINDS = 2 };

typedef struct {
  plumb_geometry ground, raised_ground, kinds[KINDS], dirty;
  plumb_edit *adds;
  plumb_ray *rays;
  plumb_vec3 *points;
  plumb_element *hidden;
  size_t add_count, query_count;
} model;

static double random_share(uint64_t *seed) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (double)(*seed >> 11) / 9007199254740992.0;
}

/* Half of the points are on a lattice, so that faces are flush and rays meet edges. */
static plumb_vec3 random_place(uint64_t *seed, double height) {
  const int on_lattice = random_share(seed) < 0.5;
  double at[3];
  for (int axis = 0; axis < 3; ++axis) {
    at[axis] = random_share(seed) * (axis == 2 ? height : WIDTH);
    if (on_lattice) at[axis] = (int)(2 * at[axis]) / 2.0;
  }
  return (plumb_vec3){SITE.x + at[0], SITE.y + at[1], SITE.z + at[2]};
}

static plumb_geometry geometry_of(plumb_vec3 *positions, size_t vertices, uint32_t *indices, size_t triangles) {
  return (plumb_geometry){.struct_size = sizeof(plumb_geometry), .positions = positions, .vertex_count = vertices,
                          .indices = indices, .triangle_count = triangles};
}

static uint32_t *put_quad(uint32_t *at, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t corners[] = {a, b, c, a, c, d};
  memcpy(at, corners, sizeof corners);
  return at + 6;
}

static plumb_geometry ground(uint64_t *seed, uint32_t cells) {
  const uint32_t row = cells + 1;
  plumb_vec3 *positions = NEW(plumb_vec3, row * row);
  uint32_t *indices = NEW(uint32_t, 6 * cells * cells), *next = indices;
  for (uint32_t i = 0; i < row * row; ++i) {
    const double x = (double)(i % row) * WIDTH / cells, y = (double)(i / row) * WIDTH / cells;
    positions[i] = (plumb_vec3){SITE.x + x, SITE.y + y, SITE.z + 0.2 * random_share(seed)};
    if (i % row < cells && i / row < cells) next = put_quad(next, i, i + 1, i + row + 1, i + row);
  }
  return geometry_of(positions, row * row, indices, 2 * cells * cells);
}

/* A convex outline raised to a height of 1, with or without its ends. */
static plumb_geometry prism(const double (*outline)[2], uint32_t sides, int is_closed) {
  plumb_vec3 *positions = NEW(plumb_vec3, 2 * sides);
  uint32_t *indices = NEW(uint32_t, 12 * sides), *next = indices;
  for (uint32_t i = 0; i < sides; ++i) {
    const uint32_t ends[] = {0, i, i - 1, sides, sides + i - 1, sides + i};
    positions[i] = (plumb_vec3){outline[i][0], outline[i][1], 0};
    positions[sides + i] = (plumb_vec3){outline[i][0], outline[i][1], 1};
    next = put_quad(next, i, (i + 1) % sides, sides + (i + 1) % sides, sides + i);
    if (is_closed && i >= 2) next = (uint32_t *)memcpy(next, ends, sizeof ends) + 6;
  }
  return geometry_of(positions, 2 * sides, indices, (size_t)(next - indices) / 3);
}

/* Appends the triangles with no vertex shared, each coordinate scaled and then shifted. */
static plumb_vec3 *put_unwelded(plumb_vec3 *at, const plumb_geometry *from, double scale, plumb_vec3 shift) {
  for (size_t i = 0; i < 3 * from->triangle_count; ++i) {
    const plumb_vec3 p = ((const plumb_vec3 *)from->positions)[((const uint32_t *)from->indices)[i]];
    *at++ = (plumb_vec3){scale * p.x + shift.x, scale * p.y + shift.y, scale * p.z + shift.z};
  }
  return at;
}

/* Unwelded, along x: a box from 0 to 1 with a crack, a flipped face and a cavity, an uncapped tube round 3, a box
 * from 5 to 6 with a doubled face, and a lone triangle. */
static plumb_geometry dirty_shells(const plumb_geometry *box, const plumb_geometry *tube) {
  plumb_vec3 *positions = NEW(plumb_vec3, 3 * (3 * box->triangle_count + tube->triangle_count + 2));
  plumb_vec3 *next = put_unwelded(positions, box, 1, (plumb_vec3){0, 0, 0});
  const plumb_vec3 swapped = positions[6];
  positions[6] = positions[7], positions[7] = swapped;
  positions[0].y -= 1e-4;
  positions[3].z += 1e-9;
  /* A negative scale turns it inside out. */
  next = put_unwelded(next, box, -0.5, (plumb_vec3){0.75, 0.75, 0.75});
  next = put_unwelded(next, tube, 1, (plumb_vec3){3, 0.5, 0});
  next = put_unwelded(next, box, 1, (plumb_vec3){5, 0, 0});
  memcpy(next, next - 3, 3 * sizeof *next);
  next += 3;
  *next++ = (plumb_vec3){8, 0, 0}, *next++ = (plumb_vec3){8, 2, 0}, *next++ = (plumb_vec3){8, 0, 2};
  return geometry_of(positions, (size_t)(next - positions), NULL, (size_t)(next - positions) / 3);
}

/* `size` is 1 for a quick run; the number of triangles, instances and queries grows with it. */
static model make_model(uint32_t size) {
  static const double square[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  static const double ring[PIPE_SIDES][2] = {{.5, 0},  {.4, .3},   {.3, .4},   {0, .5},  {-.3, .4}, {-.4, .3},
                                             {-.5, 0}, {-.4, -.3}, {-.3, -.4}, {0, -.5}, {.3, -.4}, {.4, -.3}};
  static const plumb_transform turns[] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}},
                                          {{.8, .6, 0}, {-.6, .8, 0}, {0, 0, 1.5}, {0, 0, 0}},
                                          {{0, 6e-17, 1}, {0, 1, 1e-310}, {2, 0, 0}, {0, 0, 0}}};
  const double height = 2.0 * size;
  uint64_t seed = 1;
  model it = {.add_count = 700 * size, .query_count = 1100 * size};
  it.ground = ground(&seed, 88 + 3 * size);
  it.raised_ground = ground(&seed, 88 + 3 * size);
  it.kinds[0] = prism(square, 4, 1);
  it.kinds[1] = prism(ring, PIPE_SIDES, 0);
  it.dirty = dirty_shells(&it.kinds[0], &it.kinds[1]);
  it.adds = NEW(plumb_edit, it.add_count);
  it.hidden = NEW(plumb_element, it.add_count);
  for (size_t i = 0; i < it.add_count; ++i) {
    plumb_edit add = {.model = i % 5 == 0, .element = i + 1, .category = i % 4, .transform = turns[i % 3]};
    add.transform.origin = random_place(&seed, height);
    it.adds[i] = add;
    it.hidden[i] = (plumb_element){.element = 3 * i};
  }
  it.rays = NEW(plumb_ray, it.query_count);
  it.points = NEW(plumb_vec3, it.query_count);
  for (size_t i = 0; i < it.query_count; ++i) {
    const plumb_vec3 from = random_place(&seed, height), to = random_place(&seed, height / 2);
    /* Flushing to zero would lose the last two. */
    const plumb_vec3 ways[] = {
        {to.x - from.x, to.y - from.y, to.z - from.z - 1}, {0, 0, -1}, {1e-310, 0, -1}, {3e-309, 1e-309, -9e-309}};
    it.rays[i] = (plumb_ray){from, ways[i % 4], 0, INFINITY};
    it.points[i] = from;
  }
  return it;
}

static inline void free_model(model *it) {
  const plumb_geometry geometries[] = {it->ground, it->raised_ground, it->kinds[0], it->kinds[1], it->dirty};
  void *const arrays[] = {it->adds, it->rays, it->points, it->hidden};
  for (size_t i = 0; i < COUNT(geometries); ++i) {
    free((void *)geometries[i].positions);
    free((void *)geometries[i].indices);
  }
  for (size_t i = 0; i < COUNT(arrays); ++i) free(arrays[i]);
}
#endif
