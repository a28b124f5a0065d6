using System;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>A range of triangles with a tag of your own, such as a face or a material. Hits carry the tag.</summary>
public readonly struct MeshPart : IEquatable<MeshPart>
{
    internal readonly plumb_part Raw;

    /// <summary>Tags <paramref name="triangleCount"/> triangles, from <paramref name="firstTriangle"/> on.</summary>
    public MeshPart(int firstTriangle, int triangleCount, long tag) => Raw = new plumb_part
    {
        first_triangle = Errors.NotNegative(firstTriangle, nameof(firstTriangle)),
        triangle_count = Errors.NotNegative(triangleCount, nameof(triangleCount)),
        tag = unchecked((ulong)tag),
    };

    /// <summary>The number of the range's first triangle.</summary>
    public int FirstTriangle => (int)Raw.first_triangle;

    /// <summary>The length of the range.</summary>
    public int TriangleCount => (int)Raw.triangle_count;

    /// <summary>Your own number for the range.</summary>
    public long Tag => unchecked((long)Raw.tag);

    /// <inheritdoc/>
    public bool Equals(MeshPart other) => FirstTriangle == other.FirstTriangle && TriangleCount == other.TriangleCount && Tag == other.Tag;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is MeshPart other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (FirstTriangle, TriangleCount, Tag).GetHashCode();
}
