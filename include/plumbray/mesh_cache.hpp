// Meshes kept in step with the host's geometry.
#ifndef PLUMBRAY_MESH_CACHE_HPP
#define PLUMBRAY_MESH_CACHE_HPP

#include "mesh.hpp"

#include <algorithm>
#include <unordered_map>

namespace plumbray {

namespace detail {
/// A copy of everything about a geometry that a refit cannot change.
class Topology {
public:
    explicit Topology(const plumb_geometry &geometry)
        : vertex_count_(geometry.vertex_count), triangle_count_(geometry.triangle_count),
          parts_(geometry.parts, geometry.parts + geometry.part_count) {
        if (!geometry.indices) return;
        const size_t index_size = geometry.index_format == PLUMB_INDEX_U16 ? 2 : 4;
        const auto *bytes = static_cast<const unsigned char *>(geometry.indices);
        index_bytes_.assign(bytes, bytes + 3 * triangle_count_ * index_size);
    }

    bool operator==(const Topology &other) const {
        const auto same_part = [](const Part &a, const Part &b) {
            return a.first_triangle == b.first_triangle && a.triangle_count == b.triangle_count &&
                   a.tag == b.tag;
        };
        return vertex_count_ == other.vertex_count_ && triangle_count_ == other.triangle_count_ &&
               index_bytes_ == other.index_bytes_ &&
               std::equal(parts_.begin(), parts_.end(), other.parts_.begin(), other.parts_.end(), same_part);
    }

private:
    size_t vertex_count_, triangle_count_;
    std::vector<Part> parts_;
    std::vector<unsigned char> index_bytes_;
};
} // namespace detail

/// A mesh for each of the host's geometries, under a key of the host's: an id, a pointer, a string. A key
/// keeps the same mesh through every update, so scenes that place it follow. A failed update changes nothing.
///
/// A `source` is a Geometry or a MeshData, or a function that returns one and is called only when there is
/// work to do. Like a standard container, the cache needs a lock if threads share it; its meshes do not.
template <class Key, class Hash = std::hash<Key>, class Equal = std::equal_to<Key>> class MeshCache {
public:
    MeshCache() = default;
    explicit MeshCache(BuildOptions options) : options_(std::move(options)) {}
    MeshCache(MeshCache &&) = default;
    MeshCache &operator=(MeshCache &&) = default;

    /// The mesh at this version, which is the host's change counter or a hash. It is built on first use,
    /// refitted if only positions changed, and rebuilt if triangles or parts did.
    template <class Source = Geometry>
    std::shared_ptr<const Mesh> get(const Key &key, uint64_t version, Source &&source) {
        const auto known = entries_.find(key);
        if (known != entries_.end() && known->second.version == version) return known->second.mesh;
        return update(key, version, read(source), true);
    }

    /// Builds a fresh tree now, whatever is held: ahead of first use, or after many refits.
    template <class Source = Geometry>
    std::shared_ptr<const Mesh> build(const Key &key, uint64_t version, Source &&source) {
        return update(key, version, read(source), false);
    }

    /// Whether get() would answer without reading its source.
    bool has(const Key &key, uint64_t version) const {
        const auto known = entries_.find(key);
        return known != entries_.end() && known->second.version == version;
    }

    /// Makes the next get() read its source, whatever its version. Returns whether the key is known.
    bool invalidate(const Key &key) {
        const auto known = entries_.find(key);
        if (known == entries_.end()) return false;
        known->second.version.reset();
        return true;
    }

    /// Forgets the mesh, and returns whether there was one. Scenes and pointers that hold it keep it as it
    /// is.
    bool remove(const Key &key) { return entries_.erase(key) != 0; }
    void clear() noexcept { entries_.clear(); }
    size_t size() const noexcept { return entries_.size(); }

private:
    struct Entry {
        std::shared_ptr<Mesh> mesh;
        detail::Topology topology;
        std::optional<uint64_t> version;
    };

    /// What a function returns may own the arrays, so it must be used within the same expression.
    template <class Source> static decltype(auto) read(Source &source) {
        if constexpr (std::is_invocable_v<Source &>)
            return source();
        else
            return source;
    }

    std::shared_ptr<const Mesh> update(const Key &key, uint64_t version, const Geometry &geometry,
                                       bool may_refit) {
        detail::Topology topology(geometry.to_c());
        const auto known = entries_.find(key);
        std::shared_ptr<Mesh> mesh = known == entries_.end() ? nullptr : known->second.mesh;
        if (!mesh)
            mesh = std::make_shared<Mesh>(geometry, options_);
        else if (may_refit && topology == known->second.topology)
            mesh->refit(geometry.positions);
        else
            mesh->rebuild(geometry, options_);
        entries_.insert_or_assign(key, Entry{mesh, std::move(topology), version});
        return mesh;
    }

    BuildOptions options_;
    std::unordered_map<Key, Entry, Hash, Equal> entries_;
};

} // namespace plumbray

#endif
