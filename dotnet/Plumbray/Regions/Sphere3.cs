using System;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>A ball, with its surface.</summary>
public readonly struct Sphere3
{
    internal readonly plumb_sphere Raw;

    /// <summary>Makes a ball.</summary>
    public Sphere3(Vec3 centre, double radius) => Raw = new plumb_sphere { centre = centre.Raw, radius = radius };

    /// <summary>Its centre.</summary>
    public Vec3 Centre => new(Raw.centre);

    /// <summary>Its radius.</summary>
    public double Radius => Raw.radius;

    /// <inheritdoc/>
    public override string ToString() => FormattableString.Invariant($"within {Radius} of {Centre}");
}
