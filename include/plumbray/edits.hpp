// Changes to a scene that take effect together.
#ifndef PLUMBRAY_EDITS_HPP
#define PLUMBRAY_EDITS_HPP

#include "mesh.hpp"

namespace plumbray {

/// Where an instance stands, and what the host calls it.
struct Placement {
    /// The host's id. An element may have many instances.
    uint64_t element = 0;
    Transform transform = identity();
    int64_t category = 0;
    /// The host document, or one placed link.
    uint32_t model = 0;
};

/// A list for Scene::apply, whose methods mirror the scene's. Added meshes must live until it is applied.
class Edits {
public:
    Edits &add(const Mesh &mesh, const Placement &placement = {}) {
        plumb_edit &edit = append(PLUMB_EDIT_ADD, placement.model, placement.transform);
        edit.mesh = mesh.handle();
        edit.element = placement.element;
        edit.category = placement.category;
        return *this;
    }
    Edits &add(const Mesh &&, const Placement & = {}) = delete;

    Edits &set_transform(Instance instance, const Transform &transform) {
        append(PLUMB_EDIT_SET_TRANSFORM, 0, transform).instance = instance;
        return *this;
    }

    Edits &move_model(uint32_t model, const Transform &motion) {
        append(PLUMB_EDIT_MOVE_MODEL, model, motion);
        return *this;
    }

    Edits &remove_instance(Instance instance) {
        append(PLUMB_EDIT_REMOVE, 0, {}).instance = instance;
        return *this;
    }

    /// Takes element() or whole_model().
    Edits &remove(const Element &removed) {
        if (removed.flags & PLUMB_ELEMENT_NONE) return *this;
        if (removed.flags & PLUMB_ELEMENT_WHOLE_MODEL)
            append(PLUMB_EDIT_REMOVE_MODEL, removed.model, {});
        else
            append(PLUMB_EDIT_REMOVE_ELEMENT, removed.model, {}).element = removed.element;
        return *this;
    }

    Span<const plumb_edit> to_c() const noexcept { return edits_; }

private:
    plumb_edit &append(uint32_t kind, uint32_t model, const Transform &transform) {
        plumb_edit &edit = edits_.emplace_back();
        edit.kind = kind;
        edit.model = model;
        edit.transform = transform;
        return edit;
    }

    std::vector<plumb_edit> edits_;
};

} // namespace plumbray

#endif
