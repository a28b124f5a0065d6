/* What each step of the tour should find, learned from a run with all the memory that it wants. */
#ifndef REHEARSAL_H
#define REHEARSAL_H
#include "tour.h"

static struct {
  uint64_t hash, state;
} rehearsed[256];
static int is_rehearsal = 1;

/* A hash of what the tour's mesh and scene hold now. */
static uint64_t state_of(const tour *t) {
  const plumb_target targets[] = {t->ground, t->scene};
  uint64_t hash = 0;
  for (size_t i = 0; i < COUNT(targets) && targets[i]; ++i) {
    plumb_info info = {.struct_size = sizeof info};
    plumb_hit hits[100];
    OK(plumb_get_info(targets[i], &info));
    note(&hash, &info.triangle_count, sizeof info.triangle_count);
    note(&hash, &info.solid_count, sizeof info.solid_count);
    OK(plumb_raycast(targets[i], t->model->rays, COUNT(hits), NULL, hits));
    if (info.triangle_count > 0) note_hits(&hash, hits, COUNT(hits));
  }
  return hash;
}

static void rehearse(const tour *t) {
  EXPECT(t->step < COUNT(rehearsed));
  rehearsed[t->step].hash = t->hash;
  rehearsed[t->step].state = state_of(t);
}

static int is_as_rehearsed(const tour *t) {
  return t->hash == rehearsed[t->step].hash && state_of(t) == rehearsed[t->step].state;
}
#endif
