// Elements that cut, touch, crowd or repeat each other.
#ifndef PLUMBRAY_CLASHES_HPP
#define PLUMBRAY_CLASHES_HPP

#include "scene.hpp"

namespace plumbray {

using Clash = plumb_clash;

/// Bits, to be joined with |.
enum class ClashKinds : uint32_t {
    hard = PLUMB_CLASH_HARD,
    touch = PLUMB_CLASH_TOUCH,
    clearance = PLUMB_CLASH_CLEARANCE,
    duplicate = PLUMB_CLASH_DUPLICATE,
};

constexpr ClashKinds operator|(ClashKinds a, ClashKinds b) noexcept {
    return static_cast<ClashKinds>(static_cast<uint32_t>(a) | static_cast<uint32_t>(b));
}

/// Whether the clash has any of these kinds.
constexpr bool has(const Clash &clash, ClashKinds kinds) noexcept {
    return (clash.kinds & static_cast<uint32_t>(kinds)) != 0;
}

struct ClashOptions {
    /// Overlaps and gaps up to this only touch. It is raised to the coordinates' rounding noise.
    double tolerance = 0;
    /// A pair is reported if it has one of these.
    ClashKinds kinds = ClashKinds::hard | ClashKinds::duplicate;
    double clearance = 0;
    /// The two sides. To recheck what has changed, keep only those elements on one.
    Filter a = {};
    Filter b = {};
    /// 0 is all cores; 1 is the calling thread alone.
    uint32_t max_threads = 0;
    Progress progress = {};
};

namespace detail {
class ClashCall : public Call<plumb_clash_options> {
public:
    explicit ClashCall(const ClashOptions &given)
        : Call(given.progress, given.max_threads), a_(given.a.to_c()), b_(given.b.to_c()) {
        options_.kinds = static_cast<uint32_t>(given.kinds);
        options_.tolerance = given.tolerance;
        options_.clearance = given.clearance;
        options_.a = if_it_filters(a_);
        options_.b = if_it_filters(b_);
    }

    /// Copies out and destroys the list that find(&list) makes.
    template <class Find> std::vector<Clash> list(Find find) const {
        plumb_clashes *found = nullptr;
        const plumb_status status = find(&found);
        using Owner = std::unique_ptr<plumb_clashes, plumb_status (*)(plumb_clashes *)>;
        const Owner owner(found, plumb_clashes_destroy);
        finish(status);
        size_t count = 0;
        throw_if_failed(plumb_clashes_count(found, &count));
        std::vector<Clash> clashes(count, sized<Clash>());
        for (size_t index = 0; index < count; ++index)
            throw_if_failed(plumb_clashes_get(found, index, &clashes[index]));
        return clashes;
    }

private:
    plumb_filter a_, b_;
};
} // namespace detail

/// Each pair of elements once, ordered by a and then b. Edits made meanwhile do not show.
inline std::vector<Clash> find_clashes(const Scene &scene, const ClashOptions &options = {}) {
    detail::ClashCall call(options);
    return call.list([&](plumb_clashes **out) {
        return plumb_find_clashes(scene.handle(), call.options(), out);
    });
}

/// What the mesh would clash with if it were added there. It is side a, so only options.b may filter.
inline std::vector<Clash> find_trial_clashes(const Scene &scene, const Mesh &mesh, const Transform &transform,
                                             const ClashOptions &options = {}) {
    detail::ClashCall call(options);
    return call.list([&](plumb_clashes **out) {
        return plumb_find_trial_clashes(scene.handle(), mesh.handle(), &transform, call.options(), out);
    });
}

/// The least distance between two elements and its two points, or, when negative, the depth of their overlap.
inline Clash element_distance(const Scene &scene, const Element &a, const Element &b,
                              const ClashOptions &options = {}) {
    detail::ClashCall call(options);
    auto clash = detail::sized<Clash>();
    call.finish(plumb_element_distance(scene.handle(), &a, &b, call.options(), &clash));
    return clash;
}

} // namespace plumbray

#endif
