// Views of the host's vertices and triangles, in whatever form it keeps them.
#ifndef PLUMBRAY_GEOMETRY_HPP
#define PLUMBRAY_GEOMETRY_HPP

#include "error.hpp"
#include "span.hpp"
#include "values.hpp"

#include <vector>

namespace plumbray {

/// The same few floats or doubles for each vertex: a position, a normal, a UV, a temperature.
class VertexData {
public:
    /// Numbers inside the host's own vertex struct. `stride` is its size in bytes.
    VertexData(const double *first, uint32_t components, size_t vertex_count, size_t stride) noexcept
        : first_(first), format_(PLUMB_POSITION_F64), components_(components), count_(vertex_count),
          stride_(stride) {}
    VertexData(const float *first, uint32_t components, size_t vertex_count, size_t stride) noexcept
        : first_(first), format_(PLUMB_POSITION_F32), components_(components), count_(vertex_count),
          stride_(stride) {}
    /// A flat array.
    VertexData(Span<const double> values, uint32_t components)
        : VertexData(values.data(), components, detail::groups_in("vertex data", values.size(), components),
                     0) {}
    VertexData(Span<const float> values, uint32_t components)
        : VertexData(values.data(), components, detail::groups_in("vertex data", values.size(), components),
                     0) {}
    template <class Range, detail::IfRangeOf<const Range, const Vec3> = 0>
    VertexData(const Range &vectors)
        : VertexData(reinterpret_cast<const double *>(std::data(vectors)), 3, std::size(vectors), 0) {}

    const void *first() const noexcept { return first_; }
    uint32_t format() const noexcept { return format_; }
    uint32_t components() const noexcept { return components_; }
    size_t vertex_count() const noexcept { return count_; }
    size_t stride() const noexcept { return stride_; }

private:
    const void *first_;
    uint32_t format_, components_;
    size_t count_, stride_;
};

/// Vertex positions: an array of Vec3, a flat array of doubles or floats, or x, y, z in a larger struct.
class Positions : public VertexData {
public:
    template <class Range, detail::IfRangeOf<const Range, const Vec3> = 0>
    Positions(const Range &points) : VertexData(points) {}
    template <class Range, std::enable_if_t<std::is_floating_point_v<detail::ItemOf<const Range>>, int> = 0>
    Positions(const Range &coordinates) : VertexData(coordinates, 3) {}

    /// For example strided(&vertices[0].x, vertices.size(), sizeof vertices[0]).
    template <class Number> static Positions strided(const Number *first_x, size_t count, size_t bytes) {
        return Positions(VertexData(first_x, 3, count, bytes));
    }

private:
    explicit Positions(const VertexData &data) noexcept : VertexData(data) {}
};

namespace detail {
template <class Number>
using IfIndex = std::enable_if_t<
    std::is_integral_v<Number> && (sizeof(Number) == 4 || std::is_same_v<const Number, const uint16_t>), int>;
} // namespace detail

/// Three vertex numbers for each triangle: a flat array of uint32_t, int32_t or uint16_t.
class Indices {
public:
    /// None: every three vertices are a triangle.
    Indices() noexcept = default;
    template <class Range, detail::IfIndex<detail::ItemOf<const Range>> = 0>
    Indices(const Range &numbers)
        : first_(std::data(numbers)),
          format_(sizeof *std::data(numbers) == 2 ? PLUMB_INDEX_U16 : PLUMB_INDEX_U32),
          triangle_count_(detail::groups_in("indices", std::size(numbers), 3)) {}

private:
    friend struct Geometry;
    const void *first_ = nullptr;
    uint32_t format_ = PLUMB_INDEX_U32;
    std::optional<size_t> triangle_count_;
};

/// Triangles as the host holds them, usually written in place: {positions, indices}. It owns nothing.
struct Geometry {
    Positions positions;
    Indices indices = {};
    /// If there are any, only triangles inside a part can be hit.
    Span<const Part> parts = {};

    plumb_geometry to_c() const;
};

/// Triangles that own their arrays, and pass for a Geometry. With no indices there are no triangles.
struct MeshData {
    std::vector<Vec3> positions;
    std::vector<uint32_t> indices;
    std::vector<Part> parts = {};

    operator Geometry() const { return {positions, indices, parts}; }
};

namespace detail {
inline plumb_geometry positions_to_c(const Positions &positions) noexcept {
    auto geometry = sized<plumb_geometry>();
    geometry.position_format = positions.format();
    geometry.positions = positions.first();
    geometry.position_stride = positions.stride();
    geometry.vertex_count = positions.vertex_count();
    return geometry;
}
} // namespace detail

inline plumb_geometry Geometry::to_c() const {
    plumb_geometry geometry = detail::positions_to_c(positions);
    geometry.index_format = indices.format_;
    geometry.indices = indices.first_;
    if (indices.triangle_count_) {
        geometry.triangle_count = *indices.triangle_count_;
    } else {
        if (geometry.vertex_count % 3 != 0)
            throw Error(PLUMB_ERROR_INVALID_ARGUMENT,
                        "with no indices the vertices must come in threes, but there are " +
                            std::to_string(geometry.vertex_count));
        geometry.triangle_count = geometry.vertex_count / 3;
    }
    geometry.parts = parts.empty() ? nullptr : parts.data();
    geometry.part_count = parts.size();
    return geometry;
}

} // namespace plumbray

#endif
