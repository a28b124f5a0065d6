using System;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>
/// A view of your vertex numbers, three for each triangle. An array of <c>int</c>, <c>uint</c> or <c>ushort</c> converts
/// to it by itself; so does a span, on .NET 8. With a null array or the default value, every three vertices are a triangle.
/// </summary>
public readonly unsafe ref struct IndexData
{
    internal readonly HostMemory Memory;
    internal readonly uint Format;

    /// <summary>Null when there are no indices, which differs from an empty list.</summary>
    internal readonly int? Count;

    private IndexData(HostMemory memory, int count, uint format)
    {
        Memory = memory;
        (Count, Format) = (count, format);
    }

    /// <summary>Views 32-bit indices.</summary>
    public static implicit operator IndexData(int[]? indices) => Of(indices, PLUMB_INDEX_U32);

    /// <summary>Views 32-bit indices.</summary>
    public static implicit operator IndexData(uint[]? indices) => Of(indices, PLUMB_INDEX_U32);

    /// <summary>Views 16-bit indices.</summary>
    public static implicit operator IndexData(ushort[]? indices) => Of(indices, PLUMB_INDEX_U16);

#if NET8_0_OR_GREATER
    /// <summary>Views 32-bit indices.</summary>
    public static implicit operator IndexData(ReadOnlySpan<int> indices) => new(HostMemory.Of(indices), indices.Length, PLUMB_INDEX_U32);

    /// <summary>Views 32-bit indices.</summary>
    public static implicit operator IndexData(ReadOnlySpan<uint> indices) => new(HostMemory.Of(indices), indices.Length, PLUMB_INDEX_U32);

    /// <summary>Views 16-bit indices.</summary>
    public static implicit operator IndexData(ReadOnlySpan<ushort> indices) => new(HostMemory.Of(indices), indices.Length, PLUMB_INDEX_U16);

    /// <summary>Views 32-bit indices.</summary>
    public static implicit operator IndexData(Span<int> indices) => (ReadOnlySpan<int>)indices;

    /// <summary>Views 32-bit indices.</summary>
    public static implicit operator IndexData(Span<uint> indices) => (ReadOnlySpan<uint>)indices;

    /// <summary>Views 16-bit indices.</summary>
    public static implicit operator IndexData(Span<ushort> indices) => (ReadOnlySpan<ushort>)indices;
#endif

    /// <summary>The indices in one form, whichever they came in; <paramref name="vertexCount"/> counts for none.</summary>
    internal uint[] ToArray(int vertexCount)
    {
        var copy = new uint[Count ?? vertexCount];
        fixed (byte* start = Memory)
        {
            for (int i = 0; i < copy.Length; i++)
                copy[i] = Count == null ? (uint)i : Format == PLUMB_INDEX_U16 ? ((ushort*)start)[i] : ((uint*)start)[i];
        }
        return copy;
    }

    private static IndexData Of<T>(T[]? indices, uint format) where T : unmanaged =>
        indices == null ? default : new IndexData(HostMemory.Of(indices), indices.Length, format);
}
