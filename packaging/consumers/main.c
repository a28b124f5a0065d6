/* A C program that uses a package. It succeeds only if the answer is right. */
#include <plumbray.h>
#include <stdio.h>

int main(void) {
    const double corners[] = {0, 0, 3, 4, 0, 3, 0, 4, 3};
    const plumb_geometry geometry = {
        .struct_size = sizeof geometry, .positions = corners, .vertex_count = 3, .triangle_count = 1};
    const plumb_ray upward = {.origin = {1, 1, 0}, .direction = {0, 0, 1}, .t_max = 10};
    plumb_mesh *mesh;
    plumb_hit hit;
    if (plumb_mesh_create(&geometry, NULL, &mesh) || plumb_raycast(mesh, &upward, 1, NULL, &hit)) {
        puts(plumb_last_error());
        return 1;
    }
    plumb_mesh_destroy(mesh);
    printf("hit at %g\n", hit.t);
    return hit.t == 3 ? 0 : 1;
}
