using System;
using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>A side of a hit's triangle.</summary>
public enum HitSide
{
    /// <summary>The side that the ray came from, for shadow and bounce rays.</summary>
    Facing = (int)PLUMB_SIDE_FACING,
    /// <summary>The other side, for going on through the surface.</summary>
    Beyond = (int)PLUMB_SIDE_BEYOND,
    /// <summary>The side that the normal points to.</summary>
    Front = (int)PLUMB_SIDE_FRONT,
    /// <summary>The side that the normal points away from.</summary>
    Back = (int)PLUMB_SIDE_BACK,
}

public abstract unsafe partial class QueryTarget
{
    /// <summary>A point provably just clear of the hit's triangle, to cast the next ray from with no epsilon.</summary>
    public Vec3 StepClear(Hit hit, HitSide side = HitSide.Facing)
    {
        Vec3 point;
        StepClear(&hit, 1, &point, 1, side);
        return point;
    }

    /// <summary>A point just clear of each hit's triangle; zero for a miss.</summary>
    public Vec3[] StepClear(Hit[] hits, HitSide side = HitSide.Facing)
    {
        var points = new Vec3[NotNull(hits, nameof(hits)).Length];
        fixed (Hit* input = hits)
        fixed (Vec3* output = points)
            StepClear(input, hits.Length, output, points.Length, side);
        return points;
    }

    /// <summary>Blends per-vertex values at a hit.</summary>
    /// <param name="hit">A hit on this mesh or scene.</param>
    /// <param name="attribute">An entry for each vertex of the mesh that was hit.</param>
    /// <returns>One number for each of the attribute's components.</returns>
    public double[] Interpolate(Hit hit, VertexData attribute) => Interpolate(new[] { hit }, attribute);

    /// <summary>Blends per-vertex values, such as normals, heights or temperatures, at each hit.</summary>
    /// <param name="hits">Hits on this mesh or scene.</param>
    /// <param name="attribute">An entry for each vertex of the mesh that was hit.</param>
    /// <param name="mesh">In a scene, the mesh that the attribute belongs to. Hits on other meshes are passed over.</param>
    /// <returns>The attribute's components for each hit in turn; zeros for a miss.</returns>
    public double[] Interpolate(Hit[] hits, VertexData attribute, TriangleMesh? mesh = null)
    {
        var values = new double[(long)NotNull(hits, nameof(hits)).Length * attribute.Components];
        Interpolate(hits, attribute, values, mesh);
        return values;
    }

    /// <summary>Blends per-vertex values into your buffer. Call it once for each mesh to fill the buffer for a whole scene.</summary>
    public void Interpolate(Hit[] hits, VertexData attribute, double[] values, TriangleMesh? mesh = null)
    {
        fixed (Hit* input = NotNull(hits, nameof(hits)))
        fixed (double* output = NotNull(values, nameof(values)))
            Interpolate(input, hits.Length, attribute, output, values.Length, mesh);
    }

#if NET8_0_OR_GREATER
    /// <summary>Writes a point just clear of each hit's triangle into your buffer.</summary>
    public void StepClear(ReadOnlySpan<Hit> hits, Span<Vec3> points, HitSide side = HitSide.Facing)
    {
        fixed (Hit* input = hits)
        fixed (Vec3* output = points)
            StepClear(input, hits.Length, output, points.Length, side);
    }

    /// <summary>Blends per-vertex values into your buffer. Call it once for each mesh to fill the buffer for a whole scene.</summary>
    public void Interpolate(ReadOnlySpan<Hit> hits, VertexData attribute, Span<double> values, TriangleMesh? mesh = null)
    {
        fixed (Hit* input = hits)
        fixed (double* output = values)
            Interpolate(input, hits.Length, attribute, output, values.Length, mesh);
    }
#endif

    private void StepClear(Hit* hits, int count, Vec3* points, int room, HitSide side)
    {
        RequireRoom(room, count, nameof(points));
        Check(plumb_step_clear(Pointer, (plumb_hit*)hits, (nuint)count, (uint)side, (plumb_vec3*)points));
    }

    private void Interpolate(Hit* hits, int count, VertexData attribute, double* values, int room, TriangleMesh? mesh)
    {
        if (attribute.Components == 0)
            throw new ArgumentException("The attribute is empty.", nameof(attribute));
        RequireRoom(room, (long)count * attribute.Components, nameof(values));
        fixed (byte* source = attribute.Memory)
        {
            var native = new plumb_attribute
            {
                struct_size = (uint)sizeof(plumb_attribute),
                format = attribute.Format,
                components = (uint)attribute.Components,
                values = source + attribute.Offset,
                stride = (nuint)attribute.Stride,
                vertex_count = (nuint)attribute.Count,
                mesh = mesh?.Pointer ?? IntPtr.Zero,
            };
            Check(plumb_interpolate(Pointer, (plumb_hit*)hits, (nuint)count, &native, values));
            GC.KeepAlive(mesh);
        }
    }
}
