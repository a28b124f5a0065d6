#include "harness.hpp"

TEST(build_options_reach_the_library) {
    std::vector<Vec3> strip;
    for (double x = 0; x < 256; ++x) strip.insert(strip.end(), {{x, 0, 1}, {x + 1, 0, 1}, {x + 1, 1, 1}});
    for (Tree tree : {Tree::sah, Tree::midpoint, Tree::octree, Tree::none})
        EXPECT(height(Mesh({strip}, {tree})) == 1);
    const auto nodes = [&](const BuildOptions &options) { return Mesh({strip}, options).info().node_count; };
    EXPECT(nodes({Tree::none}) < nodes({Tree::midpoint}));
    EXPECT(nodes({Tree::midpoint, 8}) < nodes({Tree::midpoint, 1}));

    Mesh rebuilt({strip}, {Tree::midpoint, 1});
    rebuilt.rebuild({strip});
    rebuilt.rebuild_tree();
    EXPECT(rebuilt.info().node_count == nodes({Tree::midpoint, 1}));
    rebuilt.rebuild_tree({Tree::midpoint, 8});
    EXPECT(rebuilt.info().node_count == nodes({Tree::midpoint, 8}));
}

TEST(culling_and_the_kernel_reach_the_library) {
    const Scene scene = storeys(1);
    QueryOptions options;
    options.kernel = Kernel::baseline;
    options.cull = Cull::front;
    EXPECT(height(scene, options) == 1);
    options.cull = Cull::back;
    EXPECT(height(scene, options) == -1);
    options.kernel = static_cast<Kernel>(99);
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "kernel", height(scene, options));
}

TEST(filters_leave_out_or_keep) {
    const Scene scene = storeys(4);
    EXPECT(height(scene, {Filter{{10, 20}}}) == 3);
    EXPECT(height(scene, {Filter{{40}, {}, true}}) == 4);
    EXPECT(height(scene, {Filter{{}, {element(1)}}}) == 2);
    EXPECT(height(scene, {Filter{{}, {element(3)}, false, true}}) == 3);
    EXPECT(height(scene, {Filter{{}, {whole_model(0)}}}) == -1);
    EXPECT(height(scene, {Filter{{}, {}, true}}) == -1);
}

TEST(a_prepared_filter_joins_the_lists) {
    const Scene scene = storeys(4);
    PreparedFilter hidden(Filter{{}, {element(1), element(3)}});
    QueryOptions options;
    options.filter.prepared = &hidden;
    EXPECT(height(scene, options) == 2);
    options.filter.categories = {20};
    EXPECT(height(scene, options) == 4);
    const PreparedFilter moved = std::move(hidden);
    EXPECT_ERROR(PLUMB_ERROR_INVALID_HANDLE, "moved from", height(scene, options));
}

TEST(each_ray_ignores_its_own_element) {
    const Scene scene = storeys(2);
    const Ray rays[] = {upward, upward};
    QueryOptions options;
    options.ignore_each = {no_element(), element(scene.raycast(upward).value())};
    const std::vector<Hit> hits = scene.raycast(rays, options);
    EXPECT(hits[0].t == 1 && hits[1].t == 2);
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "ignore_each has 2", scene.raycast(upward, options));
}

TEST(progress_can_cancel) {
    Mesh mesh(square(1));
    BuildOptions build;
    build.progress = [](double) { return false; };
    EXPECT_ERROR(PLUMB_ERROR_CANCELLED, "", Mesh(square(2), build));
    EXPECT_ERROR(PLUMB_ERROR_CANCELLED, "", mesh.rebuild(square(2), build));
    EXPECT(height(mesh) == 1);
}

TEST(an_exception_in_progress_reaches_the_caller) {
    struct Mine {
        double fraction;
    };
    const Scene scene = storeys(1);
    QueryOptions options;
    options.progress = [](double fraction) -> bool { throw Mine{fraction}; };
    double caught = -1;
    try {
        scene.raycast(std::vector<Ray>(1000, upward), options);
    } catch (const Mine &mine) {
        caught = mine.fraction;
    }
    EXPECT(caught == 0 && height(scene) == 1);
}
