using System.Collections.Generic;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Edits for <see cref="Scene.Apply"/> to make as one. Fill it from one thread; each method returns the list.</summary>
public sealed class SceneEdits
{
    private readonly List<plumb_edit> edits = [];

    // Keeps the finalizer away from meshes that only this list still refers to.
    private readonly List<TriangleMesh> meshes = [];

    /// <summary>The number of edits.</summary>
    public int Count => edits.Count;

    /// <inheritdoc cref="Scene.Add"/>
    public SceneEdits Add(TriangleMesh mesh, long element = 0, AffineTransform? transform = null, long category = 0, int model = 0)
    {
        var key = new ElementKey(element, model).Raw;
        meshes.Add(Errors.NotNull(mesh, nameof(mesh)));
        return With(new plumb_edit
        {
            kind = PLUMB_EDIT_ADD,
            mesh = mesh.Pointer,
            model = key.model,
            element = key.element,
            category = category,
            transform = (transform ?? AffineTransform.Identity).Raw,
        });
    }

    /// <inheritdoc cref="Scene.SetTransform"/>
    public SceneEdits SetTransform(InstanceId instance, AffineTransform transform) =>
        With(new plumb_edit { kind = PLUMB_EDIT_SET_TRANSFORM, instance = instance.Raw, transform = transform.Raw });

    /// <inheritdoc cref="Scene.MoveModel"/>
    public SceneEdits MoveModel(int model, AffineTransform motion) =>
        With(new plumb_edit { kind = PLUMB_EDIT_MOVE_MODEL, model = unchecked((uint)model), transform = motion.Raw });

    /// <inheritdoc cref="Scene.Remove(InstanceId)"/>
    public SceneEdits Remove(InstanceId instance) => With(new plumb_edit { kind = PLUMB_EDIT_REMOVE, instance = instance.Raw });

    /// <summary>Removes every instance of an element or a whole model, if the scene has any.</summary>
    public SceneEdits Remove(ElementKey element) => element.IsNone ? this : With(new plumb_edit
    {
        kind = element.IsWholeModel ? PLUMB_EDIT_REMOVE_MODEL : PLUMB_EDIT_REMOVE_ELEMENT,
        model = element.Raw.model,
        element = element.Raw.element,
    });

    internal plumb_edit[] ToNative() => edits.ToArray();

    private SceneEdits With(plumb_edit edit)
    {
        edits.Add(edit);
        return this;
    }
}
