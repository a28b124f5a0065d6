using System;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>What can be asked of a scene, be it a live <see cref="Scene"/> or a <see cref="SceneSnapshot"/>.</summary>
public abstract unsafe partial class ReadOnlyScene : QueryTarget
{
    private protected ReadOnlyScene(IntPtr scene) : base(new NativeHandle(scene, &plumb_scene_destroy)) { }

    /// <summary>How an instance is placed.</summary>
    /// <exception cref="InvalidHandleException">The instance is not in this scene.</exception>
    public InstanceInfo GetInstance(InstanceId instance)
    {
        var info = new plumb_instance_info { struct_size = (uint)sizeof(plumb_instance_info) };
        Check(plumb_scene_get_instance(Pointer, instance.Raw, &info));
        return new InstanceInfo(info);
    }

    /// <summary>One of an instance's triangles, as placed.</summary>
    public new TriangleInfo GetTriangle(InstanceId instance, int triangle) => base.GetTriangle(instance, triangle);

    /// <summary>A frozen view, made in constant time, for a job of many queries. No later edit of the scene or its meshes shows in it.</summary>
    public SceneSnapshot Snapshot()
    {
        IntPtr snapshot;
        Check(plumb_scene_snapshot(Pointer, &snapshot));
        return new SceneSnapshot(snapshot);
    }
}

/// <summary>A scene as it was at one moment. Dispose it to free what the live scene no longer holds.</summary>
public sealed class SceneSnapshot : ReadOnlyScene
{
    internal SceneSnapshot(IntPtr snapshot) : base(snapshot) { }
}
