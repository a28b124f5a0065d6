using System;

namespace Plumbray;

/// <summary>One placement of a mesh in one scene. Ids are never reused, and the default value is no instance.</summary>
public readonly struct InstanceId : IEquatable<InstanceId>
{
    internal readonly ulong Raw;

    internal InstanceId(ulong raw) => Raw = raw;

    /// <summary>Whether two ids are the same.</summary>
    public static bool operator ==(InstanceId a, InstanceId b) => a.Equals(b);

    /// <summary>Whether two ids differ.</summary>
    public static bool operator !=(InstanceId a, InstanceId b) => !a.Equals(b);

    /// <inheritdoc/>
    public bool Equals(InstanceId other) => Raw == other.Raw;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is InstanceId other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => Raw.GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => $"instance {Raw}";
}
