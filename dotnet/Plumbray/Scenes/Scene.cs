using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>
/// Meshes placed in one space. The next query sees each edit, with no commit, and an edit never waits for a query.
/// </summary>
public sealed unsafe partial class Scene : ReadOnlyScene
{
    private BuildOptions lastOptions;

    /// <summary>Makes an empty scene.</summary>
    public Scene(BuildOptions options = default) : base(Create(options)) => lastOptions = options;

    /// <summary>Places a mesh. The scene keeps its triangles even if you dispose it.</summary>
    /// <param name="mesh">The mesh.</param>
    /// <param name="element">The host's id, which hits carry. One element may have many instances.</param>
    /// <param name="transform">From the mesh's coordinates to the scene's; null leaves the mesh where it is.</param>
    /// <param name="category">The host's category or layer, for filters.</param>
    /// <param name="model">The host's number for the document, or for one placed link.</param>
    /// <exception cref="InvalidGeometryException">The transform is singular or not finite.</exception>
    public InstanceId Add(TriangleMesh mesh, long element = 0, AffineTransform? transform = null, long category = 0, int model = 0)
    {
        var matrix = (transform ?? AffineTransform.Identity).Raw;
        var key = new ElementKey(element, model).Raw;
        var placement = new plumb_placement
        {
            struct_size = (uint)sizeof(plumb_placement),
            model = key.model,
            element = key.element,
            category = category,
            transform = &matrix,
        };
        ulong instance;
        Check(plumb_scene_add(Pointer, NotNull(mesh, nameof(mesh)).Pointer, &placement, &instance));
        GC.KeepAlive(mesh);
        return new InstanceId(instance);
    }

    /// <summary>Gives an instance a new transform.</summary>
    /// <exception cref="InvalidHandleException">The instance is not in this scene.</exception>
    public void SetTransform(InstanceId instance, AffineTransform transform) =>
        Check(plumb_scene_set_transform(Pointer, instance.Raw, &transform.Raw));

    /// <summary>Moves every instance of a model: its transform becomes <c>motion * transform</c>.</summary>
    public void MoveModel(int model, AffineTransform motion) =>
        Check(plumb_scene_move_model(Pointer, unchecked((uint)model), &motion.Raw));

    /// <summary>Removes one instance.</summary>
    /// <exception cref="InvalidHandleException">The instance is not in this scene.</exception>
    public void Remove(InstanceId instance) => Check(plumb_scene_remove(Pointer, instance.Raw));

    /// <summary>Removes every instance of these elements and whole models. Those that the scene lacks are passed over.</summary>
    public void Remove(params ElementKey[] elements)
    {
        fixed (ElementKey* keys = NotNull(elements, nameof(elements)))
            Check(plumb_scene_remove_elements(Pointer, (plumb_element*)keys, (nuint)elements.Length));
    }

    /// <inheritdoc cref="Remove(ElementKey[])"/>
    public void Remove(IEnumerable<ElementKey> elements) => Remove(elements.ToArray());

    /// <summary>Makes many edits in order, all or nothing. No query sees some of them without the rest.</summary>
    /// <returns>The new instances, in the order in which they were added to <paramref name="edits"/>.</returns>
    public InstanceId[] Apply(SceneEdits edits)
    {
        plumb_edit[] list = NotNull(edits, nameof(edits)).ToNative();
        var instances = new InstanceId[list.Length];
        fixed (plumb_edit* input = list)
        fixed (InstanceId* output = instances)
            Check(plumb_scene_edit(Pointer, input, (nuint)list.Length, (ulong*)output));
        GC.KeepAlive(edits);
        return Array.FindAll(instances, instance => instance != default);
    }

    /// <summary>Does all pending tree work now, so that no query pays for it. Answers are right without it.</summary>
    /// <remarks>Null options keep the present ones.</remarks>
    public void Optimize(BuildOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        using var scope = new ProgressScope(progress, cancellationToken);
        var build = (options ?? lastOptions).ToNative(scope);
        Check(scope.Finish(plumb_scene_optimize(Pointer, &build)));
        lastOptions = options ?? lastOptions;
    }

    private static IntPtr Create(BuildOptions options)
    {
        var build = options.ToNative(default);
        IntPtr scene;
        Errors.Check(plumb_scene_create(&build, &scene));
        return scene;
    }
}
