using System;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>A point or a direction, in any unit.</summary>
public readonly struct Vec3 : IEquatable<Vec3>
{
    // A value that crosses the boundary holds nothing but its generated struct, so arrays of it need no copy.
    internal readonly plumb_vec3 Raw;

    /// <summary>Makes a vector from its coordinates.</summary>
    public Vec3(double x, double y, double z) => Raw = new plumb_vec3 { x = x, y = y, z = z };

    internal Vec3(plumb_vec3 raw) => Raw = raw;

    /// <summary>(0, 0, 0).</summary>
    public static Vec3 Zero => default;

    /// <summary>(1, 0, 0).</summary>
    public static Vec3 UnitX => new(1, 0, 0);

    /// <summary>(0, 1, 0).</summary>
    public static Vec3 UnitY => new(0, 1, 0);

    /// <summary>(0, 0, 1).</summary>
    public static Vec3 UnitZ => new(0, 0, 1);

    /// <summary>The first coordinate.</summary>
    public double X => Raw.x;

    /// <summary>The second coordinate.</summary>
    public double Y => Raw.y;

    /// <summary>The third coordinate.</summary>
    public double Z => Raw.z;

    /// <summary>The Euclidean length.</summary>
    public double Length => Math.Sqrt(Dot(this, this));

    /// <summary>The dot product.</summary>
    public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

    /// <summary>The cross product.</summary>
    public static Vec3 Cross(Vec3 a, Vec3 b) => new(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

    /// <summary>The sum.</summary>
    public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

    /// <summary>The difference.</summary>
    public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

    /// <summary>The opposite.</summary>
    public static Vec3 operator -(Vec3 a) => new(-a.X, -a.Y, -a.Z);

    /// <summary>A multiple.</summary>
    public static Vec3 operator *(Vec3 a, double factor) => new(a.X * factor, a.Y * factor, a.Z * factor);

    /// <summary>A multiple.</summary>
    public static Vec3 operator *(double factor, Vec3 a) => a * factor;

    /// <summary>A fraction.</summary>
    public static Vec3 operator /(Vec3 a, double divisor) => new(a.X / divisor, a.Y / divisor, a.Z / divisor);

    /// <summary>Exact equality.</summary>
    public static bool operator ==(Vec3 a, Vec3 b) => a.Equals(b);

    /// <summary>Exact inequality.</summary>
    public static bool operator !=(Vec3 a, Vec3 b) => !a.Equals(b);

    /// <summary>The same direction at length 1. Along it, a ray's <see cref="Hit.T"/> is a distance.</summary>
    public Vec3 Normalized() => this / Length;

    /// <summary>Splits the vector into its coordinates.</summary>
    public void Deconstruct(out double x, out double y, out double z) => (x, y, z) = (X, Y, Z);

    /// <inheritdoc/>
    public bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (X, Y, Z).GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => FormattableString.Invariant($"({X:R}, {Y:R}, {Z:R})");
}
