#include "harness.hpp"

/// A cache that shows whether it built a tree, since a refit reports no progress.
struct WatchedCache {
    bool built = false;
    MeshCache<std::string> cache{{Tree::sah, 0, 0, [this](double) { return built = true; }}};

    bool get_builds(uint64_t version, const Geometry &geometry) {
        built = false;
        cache.get("slab", version, geometry);
        return built;
    }
};

TEST(the_cache_reads_its_source_once_for_each_version) {
    int reads = 0;
    const auto read = [&] { return square(++reads); };
    MeshCache<int> cache;
    EXPECT(!cache.has(5, 1) && !cache.invalidate(5));
    const auto mesh = cache.get(5, 1, read);
    Scene scene;
    scene.add(*mesh);
    EXPECT(cache.get(5, 1, read) == mesh && height(scene) == 1 && cache.has(5, 1) && !cache.has(5, 2));
    EXPECT(cache.get(5, 2, read) == mesh && height(scene) == 2 && cache.has(5, 2) && !cache.has(5, 1));
    EXPECT(cache.invalidate(5) && !cache.has(5, 2));
    EXPECT(cache.get(5, 2, read) == mesh && height(scene) == 3 && reads == 3);
}

TEST(the_cache_refits_only_when_nothing_but_positions_changed) {
    WatchedCache watched;
    MeshData data = square(1);
    EXPECT(watched.get_builds(1, data));
    data.positions[3].z = 2;
    EXPECT(!watched.get_builds(2, data));
    data.indices[5] = 1;
    EXPECT(watched.get_builds(3, data));
    data.parts = {{0, 2, 7}};
    EXPECT(watched.get_builds(4, data));
    data.parts[0].tag = 8;
    EXPECT(watched.get_builds(5, data));
    data.positions.resize(6);
    EXPECT(watched.get_builds(6, data) && !watched.get_builds(7, data));
    EXPECT(watched.get_builds(8, {data.positions}) && !watched.get_builds(9, {data.positions}));
    EXPECT(watched.get_builds(10, {data.positions, std::vector<int>()}));
}

TEST(build_makes_a_fresh_tree_for_the_same_mesh) {
    WatchedCache watched;
    const MeshData data = square(1);
    const auto mesh = watched.cache.build("slab", 1, {data.positions, data.indices});
    watched.built = false;
    EXPECT(watched.cache.build("slab", 1, square(2)) == mesh && watched.built && height(*mesh) == 2);
}

TEST(a_removed_mesh_lasts_for_those_who_hold_it) {
    MeshCache<int> cache;
    const auto old = cache.get(5, 1, square(1));
    cache.get(6, 1, square(1));
    EXPECT(cache.remove(5) && !cache.remove(5) && !cache.has(5, 1) && cache.size() == 1);
    EXPECT(height(*cache.get(5, 1, square(2))) == 2 && height(*old) == 1);
    cache.clear();
    EXPECT(!cache.has(6, 1));
}

TEST(a_failed_update_leaves_the_cache_as_it_was) {
    MeshCache<int> cache;
    const MeshData broken{{{0, 0, 0}}, {0, 1, 2}};
    EXPECT_ERROR(PLUMB_ERROR_INVALID_GEOMETRY, "vertex", cache.get(5, 1, broken));
    EXPECT(cache.size() == 0);
    const auto mesh = cache.get(5, 1, square(1));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_GEOMETRY, "vertex", cache.get(5, 2, broken));
    const double nan = std::numeric_limits<double>::quiet_NaN();
    EXPECT_ERROR(PLUMB_ERROR_INVALID_GEOMETRY, "vertex", cache.get(5, 2, square(nan)));
    EXPECT(cache.has(5, 1) && height(*mesh) == 1);
}
