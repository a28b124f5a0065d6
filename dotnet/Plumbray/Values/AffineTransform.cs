using System;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>Where local axes and a local origin lie in the world. It may scale, shear and mirror.</summary>
public readonly struct AffineTransform : IEquatable<AffineTransform>
{
    internal readonly plumb_transform Raw;

    /// <summary>Makes the transform that takes (x, y, z) to <c>xAxis * x + yAxis * y + zAxis * z + origin</c>.</summary>
    public AffineTransform(Vec3 xAxis, Vec3 yAxis, Vec3 zAxis, Vec3 origin) =>
        Raw = new plumb_transform { x_axis = xAxis.Raw, y_axis = yAxis.Raw, z_axis = zAxis.Raw, origin = origin.Raw };

    internal AffineTransform(plumb_transform raw) => Raw = raw;

    /// <summary>The transform that moves nothing.</summary>
    public static AffineTransform Identity => Translation(Vec3.Zero);

    /// <summary>Where the local x axis points.</summary>
    public Vec3 XAxis => new(Raw.x_axis);

    /// <summary>Where the local y axis points.</summary>
    public Vec3 YAxis => new(Raw.y_axis);

    /// <summary>Where the local z axis points.</summary>
    public Vec3 ZAxis => new(Raw.z_axis);

    /// <summary>Where the local origin lies.</summary>
    public Vec3 Origin => new(Raw.origin);

    /// <summary>The factor by which volumes grow: negative for a mirror, zero for a singular transform.</summary>
    public double Determinant => Vec3.Dot(Vec3.Cross(XAxis, YAxis), ZAxis);

    /// <summary>A move by <paramref name="offset"/>.</summary>
    public static AffineTransform Translation(Vec3 offset) => new(Vec3.UnitX, Vec3.UnitY, Vec3.UnitZ, offset);

    /// <summary>The transform that applies <paramref name="inner"/> first, then <paramref name="outer"/>.</summary>
    public static AffineTransform operator *(AffineTransform outer, AffineTransform inner) => new(
        outer.TransformVector(inner.XAxis),
        outer.TransformVector(inner.YAxis),
        outer.TransformVector(inner.ZAxis),
        outer.TransformPoint(inner.Origin));

    /// <summary>Exact equality.</summary>
    public static bool operator ==(AffineTransform a, AffineTransform b) => a.Equals(b);

    /// <summary>Exact inequality.</summary>
    public static bool operator !=(AffineTransform a, AffineTransform b) => !a.Equals(b);

    /// <summary>A local point in the world, rounded as the library rounds a placed vertex.</summary>
    public Vec3 TransformPoint(Vec3 point) => TransformVector(point) + Origin;

    /// <summary>A local direction in the world.</summary>
    public Vec3 TransformVector(Vec3 vector) => XAxis * vector.X + YAxis * vector.Y + ZAxis * vector.Z;

    /// <inheritdoc/>
    public bool Equals(AffineTransform other) =>
        XAxis == other.XAxis && YAxis == other.YAxis && ZAxis == other.ZAxis && Origin == other.Origin;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is AffineTransform other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (XAxis, YAxis, ZAxis, Origin).GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => $"axes {XAxis}, {YAxis}, {ZAxis} at {Origin}";
}
