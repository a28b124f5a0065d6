/* The C side of the benchmark. It runs in the same process as C#, on the same scene and arrays. */
#include <plumbray.h>

void cast_batch(plumb_target target, const plumb_ray *rays, int count, plumb_hit *hits) {
    const plumb_query_options one_thread = {.struct_size = sizeof one_thread, .max_threads = 1};
    plumb_raycast(target, rays, (size_t)count, &one_thread, hits);
}

double cast_each(plumb_target target, const plumb_ray *rays, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        plumb_hit hit;
        if (plumb_raycast(target, &rays[i], 1, NULL, &hit) == PLUMB_OK) sum += hit.t;
    }
    return sum;
}
