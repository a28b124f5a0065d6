using System;
using System.Threading;
using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>
/// A view of your triangles. Build a <see cref="TriangleMesh"/> from it, or cast a few rays at it directly, which
/// tests every triangle and builds nothing.
/// </summary>
public readonly unsafe ref struct MeshGeometry
{
    internal readonly VertexData Positions;
    internal readonly IndexData Indices;
    internal readonly MeshPart[]? Parts;

    /// <summary>Describes triangles, without copying them.</summary>
    /// <param name="positions">The vertices.</param>
    /// <param name="indices">Three vertex numbers for each triangle. Without them, every three vertices are a triangle.</param>
    /// <param name="parts">Tagged ranges of triangles. If there are any, only triangles inside one can be hit.</param>
    public MeshGeometry(VertexData positions, IndexData indices = default, MeshPart[]? parts = null)
    {
        int corners = indices.Count ?? positions.Count;
        if (corners % 3 != 0)
            throw new ArgumentException($"{corners} {(indices.Count == null ? "vertices" : "indices")} do not divide into triangles.");
        Positions = positions;
        Indices = indices;
        Parts = parts;
    }

    /// <summary>A native call that reads a geometry.</summary>
    internal delegate T Reader<T>(plumb_geometry* geometry);

    /// <summary>The number of triangles.</summary>
    public int TriangleCount => (Indices.Count ?? Positions.Count) / 3;

    /// <summary>The ray's first hit, or null.</summary>
    public Hit? Raycast(Ray ray, QueryOptions options = default)
    {
        Hit hit;
        plumb_element ignored;
        var native = options.ToNative(&ignored);
        fixed (byte* positions = Positions.Memory, indices = Indices.Memory)
        fixed (MeshPart* parts = Parts)
        {
            var geometry = ToNative(positions, indices, parts);
            Check(options.Finish(plumb_raycast_geometry(&geometry, &ray.Raw, 1, &native, &hit.Raw)));
        }
        return hit.Found ? hit : null;
    }

    /// <summary>The first hit of each ray.</summary>
    public Hit[] Raycast(
        Ray[] rays, QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        var hits = new Hit[NotNull(rays, nameof(rays)).Length];
        return Pinned(geometry =>
        {
            using var scope = new QueryScope(options, rays.Length, progress, cancellationToken);
            var native = scope.Options;
            fixed (Ray* input = rays)
            fixed (Hit* output = hits)
                Check(scope.Finish(plumb_raycast_geometry(geometry, (plumb_ray*)input, (nuint)rays.Length, &native, (plumb_hit*)output)));
            return hits;
        });
    }

    /// <summary>Every hit of the ray, nearest first. A shared edge or corner counts once.</summary>
    public Hit[] RaycastAll(Ray ray, QueryOptions options = default) => RaycastAll(new[] { ray }, options).ToArray();

    /// <summary>Every hit of each ray, nearest first.</summary>
    public ResultLists<Hit> RaycastAll(
        Ray[] rays, QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        Pinned(geometry =>
        {
            using var scope = new QueryScope(options, NotNull(rays, nameof(rays)).Length, progress, cancellationToken);
            return new ResultLists<Hit>(scope, rays.Length, (native, hits, capacity, offsets) =>
            {
                fixed (Ray* input = rays)
                    return plumb_raycast_geometry_all(geometry, (plumb_ray*)input, (nuint)rays.Length, native, (plumb_hit*)hits, capacity, offsets);
            });
        });

    internal T Pinned<T>(Reader<T> read)
    {
        fixed (byte* positions = Positions.Memory, indices = Indices.Memory)
        fixed (MeshPart* parts = Parts)
        {
            var geometry = ToNative(positions, indices, parts);
            return read(&geometry);
        }
    }

    private plumb_geometry ToNative(byte* positions, byte* indices, MeshPart* parts)
    {
        var geometry = Positions.AsPositions(positions);
        // An empty array pins as null, which the library would take for "no indices".
        geometry.indices = Indices.Count == 0 ? positions : indices;
        geometry.index_format = Indices.Format;
        geometry.triangle_count = (nuint)TriangleCount;
        geometry.parts = (plumb_part*)parts;
        geometry.part_count = (nuint)(Parts?.Length ?? 0);
        return geometry;
    }
}
