#include "harness.hpp"

inline Mesh loaded(const std::string &text) { return load_mesh_from_memory(text.data(), text.size()); }

constexpr const char *roof_obj = "o Roof\nv 0 0 2\nv 1 0 2\nv 1 1 2\nv 0 1 2\nvt 0 0\nvt 4 0\nvt 4 8\nvt 0 8\n"
                                 "f 1/1 2/2 3/3 4/4\n";

TEST(a_loaded_mesh_has_names_uvs_and_arrays) {
    const Mesh mesh = loaded(roof_obj);
    const Hit hit = mesh.raycast(upward).value();
    EXPECT(hit.t == 2 && part_name(mesh, hit.part) == "Roof");
    EXPECT(mesh.interpolate(hit, Loaded::uv) == Vec3{3, 2, 0});
    const MeshData data = mesh_data(mesh);
    EXPECT(data.indices == square(2).indices && data.positions.size() == 4 && data.parts.size() == 1);
    EXPECT(height(Mesh(data)) == 2 && mesh_data(loaded("mtllib none")).positions.empty());
}

TEST(bad_files_throw_their_cause) {
    EXPECT_ERROR(PLUMB_ERROR_FORMAT, "line 1", loaded("v 1,5 2 3"));
    EXPECT_ERROR(PLUMB_ERROR_IO, "nowhere.stl", load_mesh("nowhere.stl"));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "zero", load_mesh(std::string("a\0b", 3)));
    EXPECT_ERROR(PLUMB_ERROR_INVALID_ARGUMENT, "no part 1", part_name(loaded(roof_obj), 1));
}
