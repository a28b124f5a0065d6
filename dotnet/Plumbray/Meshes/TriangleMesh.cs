using System;
using System.Threading;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Triangles and their tree, held by the library. Query it directly, or place it in scenes any number of times.</summary>
public sealed unsafe partial class TriangleMesh : QueryTarget
{
    private BuildOptions lastOptions;

    /// <summary>Builds a mesh from points and three indices for each triangle.</summary>
    /// <exception cref="InvalidGeometryException">An index is past the vertices, or a coordinate is not finite.</exception>
    public TriangleMesh(Vec3[] positions, int[]? indices = null, MeshPart[]? parts = null)
        : this(new MeshGeometry(positions, indices, parts)) { }

    /// <summary>Builds a mesh from any kind of positions and indices.</summary>
    /// <exception cref="InvalidGeometryException">An index is past the vertices, or a coordinate is not finite.</exception>
    public TriangleMesh(VertexData positions, IndexData indices = default, MeshPart[]? parts = null)
        : this(new MeshGeometry(positions, indices, parts)) { }

    /// <summary>Builds a mesh, on all cores if it is large.</summary>
    /// <exception cref="InvalidGeometryException">An index is past the vertices, or a coordinate is not finite.</exception>
    /// <exception cref="OperationCanceledException">The token was cancelled.</exception>
    public TriangleMesh(
        MeshGeometry geometry, BuildOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
        : this(Create(geometry, options, progress, cancellationToken)) => lastOptions = options;

    internal TriangleMesh(NativeHandle handle) : base(handle) { }

    /// <summary>A triangle by its number.</summary>
    public TriangleInfo GetTriangle(int triangle) => GetTriangle(default, triangle);

    /// <summary>
    /// Moves the vertices and keeps the triangles, much faster than a rebuild. Every scene that places the mesh sees it.
    /// <see cref="TargetInfo.Wear"/> tells when a rebuild would pay.
    /// </summary>
    public void Refit(VertexData positions)
    {
        fixed (byte* pinned = positions.Memory)
        {
            var geometry = positions.AsPositions(pinned);
            Check(plumb_mesh_refit(Pointer, &geometry));
        }
    }

    /// <summary>Replaces the triangles. Every scene that places the mesh sees it. Null options keep the present ones.</summary>
    public void Rebuild(
        MeshGeometry geometry, BuildOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        Check(geometry.Pinned(native => Rebuild(native, options, progress, cancellationToken)));

    /// <summary>Builds a fresh tree over the present triangles. Null options keep the present ones.</summary>
    public void Rebuild(BuildOptions? options = null, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        Check(Rebuild(null, options, progress, cancellationToken));

    /// <summary>Says what the mesh's shells are. It holds through refits and rebuilds, and every scene that places the mesh sees it.</summary>
    public void SetShells(ShellKind shells) => Check(plumb_mesh_set_shells(Pointer, (uint)shells));

    /// <summary>Whether both objects stand for the same native mesh, as <see cref="InstanceInfo.Mesh"/> and the mesh that was placed do.</summary>
    public override bool Equals(object? obj) => obj is TriangleMesh other && Handle.DangerousGetHandle() == other.Handle.DangerousGetHandle();

    /// <inheritdoc/>
    public override int GetHashCode() => Handle.DangerousGetHandle().GetHashCode();

    private static NativeHandle Create(MeshGeometry geometry, BuildOptions options, IProgress<double>? progress, CancellationToken token) =>
        geometry.Pinned(native =>
        {
            using var scope = new ProgressScope(progress, token);
            var build = options.ToNative(scope);
            IntPtr mesh;
            Errors.Check(scope.Finish(plumb_mesh_create(native, &build, &mesh)));
            return new NativeHandle(mesh, &plumb_mesh_destroy);
        });

    private int Rebuild(plumb_geometry* geometry, BuildOptions? options, IProgress<double>? progress, CancellationToken token)
    {
        using var scope = new ProgressScope(progress, token);
        var build = (options ?? lastOptions).ToNative(scope);
        int status = scope.Finish(plumb_mesh_rebuild(Pointer, geometry, &build));
        if (status == PLUMB_OK)
            lastOptions = options ?? lastOptions;
        return status;
    }
}
