#include "harness.hpp"

#include <array>

template <class Owner>
constexpr bool move_only =
    !std::is_copy_constructible_v<Owner> && !std::is_copy_assignable_v<Owner> &&
    std::is_nothrow_move_constructible_v<Owner> && std::is_nothrow_move_assignable_v<Owner>;
static_assert(move_only<Mesh> && move_only<Scene> && move_only<PreparedFilter>);
static_assert(!std::is_convertible_v<std::vector<uint64_t>, Indices>, "they would be misread");
static_assert(!std::is_convertible_v<std::vector<int>, Positions>, "they would be misread");

TEST(the_version_is_unpacked) {
    const Version version = library_version();
    EXPECT((version.major << 16 | version.minor << 8 | version.patch) == plumb_version());
}

TEST(positions_come_in_every_form) {
    const std::vector<Vec3> points{{0, 0, 2}, {2, 0, 2}, {0, 2, 2}};
    const double doubles[] = {0, 0, 3, 2, 0, 3, 0, 2, 3};
    std::array<float, 9> floats{0, 0, 4, 2, 0, 4, 0, 2, 4};
    struct Vertex {
        int id;
        float x, y, z, u;
    };
    const Vertex vertices[] = {{7, 0, 0, 5, 9}, {8, 2, 0, 5, 9}, {9, 0, 2, 5, 9}};
    EXPECT(height(Mesh({points})) == 2);
    EXPECT(height(Mesh({doubles})) == 3);
    EXPECT(height(Mesh({floats})) == 4);
    EXPECT(height(Mesh({Span<float>(floats.data(), 9)})) == 4);
    EXPECT(height(Mesh({Positions::strided(&vertices[0].x, 3, sizeof(Vertex))})) == 5);
}

TEST(indices_come_in_every_form) {
    const auto points = square(2).positions;
    const std::vector<uint16_t> narrow{0, 2, 3, 0, 1, 2};
    const std::vector<uint32_t> wide(narrow.begin(), narrow.end());
    const int signed_ones[] = {0, 2, 3, 0, 1, 2};
    EXPECT(Mesh({points, narrow}).raycast(upward).value().triangle == 1);
    EXPECT(Mesh({points, wide}).raycast(upward).value().triangle == 1);
    EXPECT(Mesh({points, signed_ones}).raycast(upward).value().triangle == 1);
}

TEST(an_empty_index_array_means_no_triangles) {
    const std::vector<Vec3> points{{0, 0, 2}, {2, 0, 2}, {0, 2, 2}};
    EXPECT(height(Mesh({points, std::vector<uint32_t>()})) == -1);
    EXPECT(height(Mesh(MeshData{})) == -1);
}

TEST(parts_tag_hits) {
    MeshData data = square(1);
    data.parts = {{0, 1, 77}, {1, 1, 88}};
    EXPECT(Mesh(data).raycast(upward).value().part_tag == 77);
}

TEST(bad_geometry_throws_with_its_cause) {
    const auto points = square(0).positions;
    EXPECT_ERROR(PLUMB_ERROR_INVALID_GEOMETRY, "40", Mesh({points, std::vector<int>{0, 1, 40}}));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_GEOMETRY, "vertex", Mesh({points, std::vector<int>{0, 1, -1}}));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "indices has 4", Mesh({points, std::vector<int>(4)}));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "has 10 numbers", Mesh({std::vector<double>(10)}));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "there are 4", Mesh({points}));
}

TEST(a_handle_has_one_owner_and_dies_with_it) {
    auto info = detail::sized<Info>();
    Mesh kept(square(1));
    const plumb_mesh *replaced = kept.handle(), *last = nullptr;
    {
        Mesh other(square(2));
        kept = std::move(other);
        EXPECT(other.handle() == nullptr);
    }
    EXPECT(plumb_get_info(replaced, &info) == PLUMB_ERROR_INVALID_HANDLE);
    {
        const Mesh moved(std::move(kept));
        EXPECT(height(moved) == 2);
        last = moved.handle();
    }
    EXPECT(plumb_get_info(last, &info) == PLUMB_ERROR_INVALID_HANDLE);
}

TEST(a_handle_from_c_can_be_adopted) {
    const MeshData data = square(3);
    const plumb_geometry geometry = Geometry(data).to_c();
    plumb_mesh *handle = nullptr;
    EXPECT(plumb_mesh_create(&geometry, nullptr, &handle) == PLUMB_OK);
    EXPECT(height(Mesh::adopt(handle)) == 3);
    EXPECT(plumb_mesh_destroy(handle) == PLUMB_ERROR_INVALID_HANDLE);
}

TEST(scenes_follow_refits_and_rebuilds) {
    Mesh mesh(square(1));
    Scene scene;
    scene.add(mesh);
    mesh.refit(square(2).positions);
    EXPECT(height(scene) == 2);
    mesh.rebuild_tree();
    EXPECT(height(scene) == 2);
    mesh.rebuild(MeshData{square(3).positions, {0, 1, 2}});
    EXPECT(height(scene) == 3 && scene.info().triangle_count == 1);
}

TEST(shells_can_be_declared) {
    // A cube with no top and no front.
    Mesh scoop(
        MeshData{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
                 {0, 2, 3, 0, 3, 1, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}});
    Scene scene;
    scene.add(scoop);
    scene.add(scoop);
    for (const Shells shells : {Shells::solid, Shells::automatic, Shells::solid, Shells::sheet}) {
        scoop.set_shells(shells);
        const bool is_solid = shells == Shells::solid;
        const Info info = scene.info();
        EXPECT(scene.contains(Vec3{0.5, 0.5, 0.4}) == (is_solid ? Answer::yes : Answer::no));
        EXPECT((is_solid ? info.solid_count : info.sheet_count) == 2);
        EXPECT(info.solid_count + info.cavity_count + info.sheet_count == 2);
        EXPECT(scoop.info().flags == (is_solid ? PLUMB_INFO_REPAIRED : 0));
    }
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "shells is 3", scoop.set_shells(static_cast<Shells>(3)));
}
