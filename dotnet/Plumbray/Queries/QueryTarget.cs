using System;
using System.Runtime.InteropServices;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>A mesh or a scene: every query works on both. Any member may be called from any thread at any time.</summary>
public abstract unsafe partial class QueryTarget : IDisposable
{
    private readonly NativeHandle handle;

    private protected QueryTarget(NativeHandle handle) => this.handle = handle;

    /// <summary>The <c>plumb_target</c>, for native code that uses the same copy of the library.</summary>
    public SafeHandle Handle => handle;

    /// <summary>
    /// The handle for one call, whose status must go to <see cref="Check"/>. It takes no reference count, which threads
    /// would contend for: the library checks its handles, and lets one be destroyed in the middle of a query.
    /// </summary>
    internal IntPtr Pointer => handle.IsClosed ? ThrowDisposed() : handle.DangerousGetHandle();

    /// <summary>Counts, bounds, the state of the tree, and the solids, cavities and sheets that were found.</summary>
    public TargetInfo GetInfo()
    {
        var info = new plumb_info { struct_size = (uint)sizeof(plumb_info) };
        Check(plumb_get_info(Pointer, &info));
        return new TargetInfo(info);
    }

    /// <summary>The triangle that a hit lies on.</summary>
    public TriangleInfo GetTriangle(Hit hit) =>
        hit.Found ? GetTriangle(hit.Instance, hit.Triangle) : throw new ArgumentException("A miss has no triangle.", nameof(hit));

    /// <summary>Releases the native object. Scenes keep the meshes that they place, and running queries finish.</summary>
    public void Dispose() => handle.Dispose();

    /// <summary>Throws for a failed call, and keeps the finalizer away from the handle until the call is over.</summary>
    internal void Check(int status)
    {
        GC.KeepAlive(handle);
        Errors.Check(status);
    }

    private protected TriangleInfo GetTriangle(InstanceId instance, int triangle)
    {
        var info = new plumb_triangle { struct_size = (uint)sizeof(plumb_triangle) };
        Check(plumb_get_triangle(Pointer, instance.Raw, Errors.NotNegative(triangle, nameof(triangle)), &info));
        return new TriangleInfo(info);
    }

    private IntPtr ThrowDisposed() => throw new ObjectDisposedException(GetType().Name);
}
