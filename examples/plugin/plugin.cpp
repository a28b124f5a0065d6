// A plugin that mirrors its host's model and measures headroom in it.
#include "plugin_api.hpp"

#include <plumbray.hpp>

namespace {

struct Mirror {
    plumbray::MeshCache<uint64_t> shapes;
    plumbray::Scene scene;
};

std::optional<Mirror> mirror;
std::string last_error;

// No exception may reach the host, which could have been built by another compiler.
template <class Work> const char *guarded(Work work) {
    try {
        if (!mirror) mirror.emplace();
        work();
        return nullptr;
    } catch (const std::exception &error) {
        last_error = error.what();
        return last_error.c_str();
    }
}

plumbray::Geometry view_of(const CadShape &shape) {
    const double *first_x = shape.vertex_count ? &shape.vertices->x : nullptr;
    return {plumbray::Positions::strided(first_x, shape.vertex_count, sizeof(CadVertex)),
            plumbray::Span<const int>(shape.corners, shape.corner_count)};
}

const char *object_changed(const CadObject *object) {
    return guarded([&] {
        const CadShape &shape = *object->shape;
        const auto mesh = mirror->shapes.get(shape.id, shape.version, view_of(shape));
        const plumbray::Placement placement{object->id,
                                            plumbray::translation({object->x, object->y, object->z})};
        // One call, so that a query on another thread never finds the object missing.
        mirror->scene.apply(plumbray::Edits().remove(plumbray::element(object->id)).add(*mesh, placement));
    });
}

const char *object_deleted(uint64_t id) {
    return guarded([&] { mirror->scene.remove(plumbray::element(id)); });
}

const char *headroom(double x, double y, double z, CadHeadroom *result) {
    return guarded([&] {
        const auto hit = mirror->scene.raycast(plumbray::ray({x, y, z}, {0, 0, 1}));
        *result = hit ? CadHeadroom{hit->element, hit->t} : CadHeadroom{0, 0};
    });
}

void close_plugin() { mirror.reset(); }

} // namespace

extern "C" PLUGIN_EXPORT CadPlugin open_plugin() {
    return {object_changed, object_deleted, headroom, close_plugin};
}
