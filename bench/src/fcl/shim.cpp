// FCL's broad phase and mesh collision behind a few C functions.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/narrowphase/collision.h>

#include <cstdint>
#include <memory>
#include <vector>

struct World {
    std::vector<std::shared_ptr<fcl::CollisionGeometryd>> meshes;
    std::vector<std::unique_ptr<fcl::CollisionObjectd>> objects;
    std::vector<uint32_t> pairs;
};

namespace {
template <class Volume>
std::shared_ptr<fcl::CollisionGeometryd> build(const std::vector<fcl::Vector3d> &points,
                                               const std::vector<fcl::Triangle> &triangles) {
    auto model = std::make_shared<fcl::BVHModel<Volume>>();
    model->beginModel(static_cast<int>(triangles.size()), static_cast<int>(points.size()));
    model->addSubModel(points, triangles);
    model->endModel();
    return model;
}

// The default request stops at the first two triangles that meet.
bool collide(const fcl::CollisionObjectd *a, const fcl::CollisionObjectd *b) {
    fcl::CollisionResultd result;
    return fcl::collide(a, b, fcl::CollisionRequestd(), result) > 0;
}

bool note_collision(fcl::CollisionObjectd *a, fcl::CollisionObjectd *b, void *world) {
    if (collide(a, b))
        for (const auto *object : {a, b})
            static_cast<World *>(world)->pairs.push_back(
                static_cast<uint32_t>(reinterpret_cast<uintptr_t>(object->getUserData())));
    return false;
}
} // namespace

extern "C" {
World *fcl_create() { return new World; }
void fcl_destroy(World *world) { delete world; }

void fcl_add_mesh(World *world, const double (*positions)[3], size_t vertex_count, const uint32_t (*indices)[3],
                  size_t triangle_count, bool swept_spheres) {
    std::vector<fcl::Vector3d> points(positions, positions + vertex_count);
    std::vector<fcl::Triangle> triangles;
    triangles.reserve(triangle_count);
    for (size_t i = 0; i < triangle_count; ++i) triangles.emplace_back(indices[i][0], indices[i][1], indices[i][2]);
    world->meshes.push_back(swept_spheres ? build<fcl::OBBRSSd>(points, triangles) : build<fcl::OBBd>(points, triangles));
}

void fcl_add_object(World *world, size_t mesh, const double *columns) {
    fcl::Transform3d transform = fcl::Transform3d::Identity();
    transform.affine() = Eigen::Map<const Eigen::Matrix<double, 3, 4>>(columns);
    world->objects.push_back(std::make_unique<fcl::CollisionObjectd>(world->meshes[mesh], transform));
    world->objects.back()->setUserData(reinterpret_cast<void *>(world->objects.size() - 1));
}

// The objects before `split` against the rest. The numbers come two to a pair.
const uint32_t *fcl_collide(World *world, size_t split, size_t *pair_count) {
    std::vector<fcl::CollisionObjectd *> sides[2];
    for (size_t i = 0; i < world->objects.size(); ++i) sides[i >= split].push_back(world->objects[i].get());
    fcl::DynamicAABBTreeCollisionManagerd managers[2];
    for (int side : {0, 1}) {
        managers[side].registerObjects(sides[side]);
        managers[side].setup();
    }
    world->pairs.clear();
    managers[0].collide(&managers[1], world, note_collision);
    *pair_count = world->pairs.size() / 2;
    return world->pairs.data();
}

bool fcl_collides_after(World *world, size_t a, size_t b, const double *move) {
    fcl::CollisionObjectd moved = *world->objects[a];
    moved.setTranslation(moved.getTranslation() + fcl::Vector3d(move));
    return collide(&moved, world->objects[b].get());
}
}
