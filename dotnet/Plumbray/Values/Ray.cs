using System;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>The points <c>Origin + t * Direction</c> with <c>TMin &lt; t &lt;= TMax</c>.</summary>
public readonly struct Ray
{
    internal readonly plumb_ray Raw;

    /// <summary>Makes a ray. By default it is endless, and leaves out a surface that its origin lies on exactly.</summary>
    public Ray(Vec3 origin, Vec3 direction, double tMin = 0, double tMax = double.PositiveInfinity) =>
        Raw = new plumb_ray { origin = origin.Raw, direction = direction.Raw, t_min = tMin, t_max = tMax };

    /// <summary>The point at t = 0.</summary>
    public Vec3 Origin => new(Raw.origin);

    /// <summary>The step from t = 0 to t = 1, of any length but zero.</summary>
    public Vec3 Direction => new(Raw.direction);

    /// <summary>Hits count only past this parameter.</summary>
    public double TMin => Raw.t_min;

    /// <summary>Hits count up to and at this parameter.</summary>
    public double TMax => Raw.t_max;

    /// <summary>The segment between two points, along which t runs from 0 to 1.</summary>
    public static Ray Between(Vec3 from, Vec3 to) => new(from, to - from, 0, 1);

    /// <summary>The point at a parameter.</summary>
    public Vec3 At(double t) => Origin + Direction * t;

    /// <summary>Where the ray hits one triangle, or null. It needs no mesh.</summary>
    /// <exception cref="InvalidQueryException">The ray is bad.</exception>
    public unsafe Hit? IntersectTriangle(Vec3 a, Vec3 b, Vec3 c, Cull cull = Cull.None)
    {
        plumb_vec3* corners = stackalloc plumb_vec3[] { a.Raw, b.Raw, c.Raw };
        plumb_ray ray = Raw;
        Hit hit;
        Errors.Check(plumb_raycast_triangle(corners, &ray, (uint)cull, &hit.Raw));
        return hit.Found ? hit : null;
    }

    /// <inheritdoc/>
    public override string ToString() => FormattableString.Invariant($"from {Origin} along {Direction}, {TMin} < t <= {TMax}");
}
