using Plumbray.Interop;

namespace Plumbray;

/// <summary>A box whose sides follow the axes.</summary>
public readonly struct BoundingBox3
{
    internal readonly plumb_box Raw;

    /// <summary>Makes a box from its lowest and highest corners.</summary>
    public BoundingBox3(Vec3 min, Vec3 max) => Raw = new plumb_box { min = min.Raw, max = max.Raw };

    internal BoundingBox3(plumb_box raw) => Raw = raw;

    /// <summary>The corner with the lowest coordinates.</summary>
    public Vec3 Min => new(Raw.min);

    /// <summary>The corner with the highest coordinates.</summary>
    public Vec3 Max => new(Raw.max);

    /// <inheritdoc/>
    public override string ToString() => $"{Min} to {Max}";
}
