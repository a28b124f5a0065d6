using Plumbray.Interop;

namespace Plumbray;

/// <summary>A plane through a point. "Above" is where its normal points.</summary>
public readonly struct Plane3
{
    internal readonly plumb_plane Raw;

    /// <summary>Makes a plane. The normal may have any length but zero.</summary>
    public Plane3(Vec3 origin, Vec3 normal) => Raw = new plumb_plane { origin = origin.Raw, normal = normal.Raw };

    /// <summary>A point of the plane.</summary>
    public Vec3 Origin => new(Raw.origin);

    /// <summary>The normal, as it was given.</summary>
    public Vec3 Normal => new(Raw.normal);

    /// <inheritdoc/>
    public override string ToString() => $"through {Origin}, facing {Normal}";
}
