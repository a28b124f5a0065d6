#include "harness.hpp"

TEST(a_hit_leads_to_its_triangle) {
    const Scene scene = storeys(1);
    const Triangle triangle = scene.triangle(scene.raycast(upward).value());
    EXPECT(triangle.vertices[2] == 2 && triangle.corners[2] == Vec3{1, 1, 1});
    EXPECT(Mesh(square(0)).triangle(1).vertices[2] == 3);
}

TEST(a_step_clear_lands_on_the_side_asked_for) {
    const Scene scene = storeys(1);
    const Hit hits[] = {scene.raycast(upward).value()};
    EXPECT(scene.step_clear(hits[0]).z < 1 && scene.step_clear(hits[0], Side::beyond).z > 1);
    EXPECT(scene.step_clear(hits, Side::front).at(0).z > 1 && scene.step_clear(hits, Side::back).at(0).z < 1);
}

TEST(vertex_data_is_blended_at_hits) {
    const MeshData data = square(1);
    const Mesh mesh(data);
    const Ray rays[] = {upward, astray};
    const std::vector<Hit> hits = mesh.raycast(rays);
    const float uv[] = {0, 0, 4, 0, 4, 8, 0, 8};
    EXPECT(mesh.interpolate(hits, {uv, 2}) == std::vector<double>{3, 2, 0, 0});
    EXPECT(mesh.interpolate(hits[0], {uv + 1, 1, 4, 2 * sizeof(float)}) == std::vector<double>{2});
    EXPECT(mesh.interpolate(hits[0], data.positions) == std::vector<double>{0.75, 0.25, 1});
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "8", mesh.interpolate(hits, {uv, 1}));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "no components", mesh.interpolate(hits, {uv, 0, 4, 0}));
}

TEST(vertex_data_can_belong_to_one_mesh_of_a_scene) {
    const Mesh low(square(1)), high(square(2));
    Scene scene;
    scene.add(low);
    scene.add(high);
    const double heat[] = {8, 8, 8, 8};
    EXPECT(scene.interpolate(scene.raycast_all(upward), {heat, 1}, &high) == std::vector<double>{0, 8});
}
