// Ray queries on a mesh or a scene, and on bare triangles.
#ifndef PLUMBRAY_RAYS_HPP
#define PLUMBRAY_RAYS_HPP

#include "target.hpp"

namespace plumbray {

namespace detail {
// `cast` is the C function for `target`, which is a handle or a plumb_geometry.

template <class Cast, class CTarget>
std::optional<Hit> first_hit(Cast cast, CTarget target, const Ray &ray, const QueryOptions &options) {
    QueryCall call(options, 1);
    Hit hit;
    call.finish(cast(target, &ray, 1, call.options(), &hit));
    return if_found(hit);
}

template <class Cast, class CTarget, class Result>
void cast_each(Cast cast, CTarget target, Span<const Ray> rays, const QueryOptions &options,
               Result *results) {
    QueryCall call(options, rays.size());
    call.finish_batch(cast(target, rays.data(), rays.size(), call.options(), results));
}

template <class Cast, class CTarget>
std::vector<Hit> all_hits(Cast cast, CTarget target, const Ray &ray, const QueryOptions &options) {
    QueryCall call(options, 1);
    Lists<Hit> hits;
    call.finish(
        fill_lists(hits, 1, [&](auto... room) { return cast(target, &ray, 1, call.options(), room...); }));
    return std::move(hits.items);
}

template <class Cast, class CTarget>
Lists<Hit> all_hits(Cast cast, CTarget target, Span<const Ray> rays, const QueryOptions &options) {
    QueryCall call(options, rays.size());
    Lists<Hit> hits;
    call.finish_batch(fill_lists(hits, rays.size(), [&](auto... room) {
        return cast(target, rays.data(), rays.size(), call.options(), room...);
    }));
    return hits;
}
} // namespace detail

inline std::optional<Hit> Target::raycast(const Ray &ray, const QueryOptions &options) const {
    return detail::first_hit(plumb_raycast, target(), ray, options);
}

inline std::vector<Hit> Target::raycast(Span<const Ray> rays, const QueryOptions &options) const {
    std::vector<Hit> hits(rays.size());
    raycast_into(rays, hits, options);
    return hits;
}

inline void Target::raycast_into(Span<const Ray> rays, Span<Hit> hits, const QueryOptions &options) const {
    detail::require_length("hits", hits.size(), rays.size());
    detail::cast_each(plumb_raycast, target(), rays, options, hits.data());
}

inline bool Target::raycast_any(const Ray &ray, const QueryOptions &options) const {
    detail::QueryCall call(options, 1);
    uint8_t answer = PLUMB_ANSWER_NO;
    call.finish(plumb_raycast_any(target(), &ray, 1, call.options(), &answer));
    return answer == PLUMB_ANSWER_YES;
}

inline std::vector<Answer> Target::raycast_any(Span<const Ray> rays, const QueryOptions &options) const {
    std::vector<Answer> answers(rays.size());
    detail::cast_each(plumb_raycast_any, target(), rays, options,
                      reinterpret_cast<uint8_t *>(answers.data()));
    return answers;
}

inline std::vector<Hit> Target::raycast_all(const Ray &ray, const QueryOptions &options) const {
    return detail::all_hits(plumb_raycast_all, target(), ray, options);
}

inline Lists<Hit> Target::raycast_all(Span<const Ray> rays, const QueryOptions &options) const {
    return detail::all_hits(plumb_raycast_all, target(), rays, options);
}

// With no Mesh and no tree, for a few rays: every ray is tested against every triangle.

inline std::optional<Hit> raycast(const Geometry &geometry, const Ray &ray,
                                  const QueryOptions &options = {}) {
    const plumb_geometry triangles = geometry.to_c();
    return detail::first_hit(plumb_raycast_geometry, &triangles, ray, options);
}

inline std::vector<Hit> raycast(const Geometry &geometry, Span<const Ray> rays,
                                const QueryOptions &options = {}) {
    const plumb_geometry triangles = geometry.to_c();
    std::vector<Hit> hits(rays.size());
    detail::cast_each(plumb_raycast_geometry, &triangles, rays, options, hits.data());
    return hits;
}

inline std::vector<Hit> raycast_all(const Geometry &geometry, const Ray &ray,
                                    const QueryOptions &options = {}) {
    const plumb_geometry triangles = geometry.to_c();
    return detail::all_hits(plumb_raycast_geometry_all, &triangles, ray, options);
}

inline Lists<Hit> raycast_all(const Geometry &geometry, Span<const Ray> rays,
                              const QueryOptions &options = {}) {
    const plumb_geometry triangles = geometry.to_c();
    return detail::all_hits(plumb_raycast_geometry_all, &triangles, rays, options);
}

inline std::optional<Hit> raycast_triangle(Vec3 a, Vec3 b, Vec3 c, const Ray &ray, Cull cull = Cull::none) {
    const Vec3 corners[] = {a, b, c};
    Hit hit;
    detail::throw_if_failed(plumb_raycast_triangle(corners, &ray, static_cast<uint32_t>(cull), &hit));
    return detail::if_found(hit);
}

} // namespace plumbray

#endif
