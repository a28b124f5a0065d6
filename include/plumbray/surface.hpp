// The surface at a hit: its triangle, the host's data there, and a point just off it.
#ifndef PLUMBRAY_SURFACE_HPP
#define PLUMBRAY_SURFACE_HPP

#include "mesh.hpp"

namespace plumbray {

inline Triangle Target::triangle(uint32_t number, Instance instance) const {
    auto result = detail::sized<Triangle>();
    detail::throw_if_failed(plumb_get_triangle(target(), instance, number, &result));
    return result;
}

inline Vec3 Target::step_clear(const Hit &hit, Side side) const {
    Vec3 point;
    detail::throw_if_failed(plumb_step_clear(target(), &hit, 1, static_cast<uint32_t>(side), &point));
    return point;
}

inline std::vector<Vec3> Target::step_clear(Span<const Hit> hits, Side side) const {
    std::vector<Vec3> points(hits.size());
    detail::throw_if_failed(
        plumb_step_clear(target(), hits.data(), hits.size(), static_cast<uint32_t>(side), points.data()));
    return points;
}

inline std::vector<double> Target::interpolate(const Hit &hit, const VertexData &data,
                                               const Mesh *mesh) const {
    return interpolate(Span<const Hit>(&hit, 1), data, mesh);
}

inline std::vector<double> Target::interpolate(Span<const Hit> hits, const VertexData &data,
                                               const Mesh *mesh) const {
    auto attribute = detail::sized<plumb_attribute>();
    attribute.format = data.format();
    attribute.components = data.components();
    attribute.values = data.first();
    attribute.stride = data.stride();
    attribute.vertex_count = data.vertex_count();
    attribute.mesh = mesh ? mesh->handle() : nullptr;
    // The library reads zero as one component, which the result would have no room for.
    if (attribute.components == 0) throw Error(PLUMB_ERROR_INVALID_ARGUMENT, "vertex data has no components");
    std::vector<double> values(hits.size() * attribute.components);
    detail::throw_if_failed(plumb_interpolate(target(), hits.data(), hits.size(), &attribute, values.data()));
    return values;
}

} // namespace plumbray

#endif
