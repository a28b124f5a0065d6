using System;
using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>The type of the numbers inside a vertex struct.</summary>
public enum NumberType
{
    /// <summary><see cref="double"/>.</summary>
    Double = (int)PLUMB_POSITION_F64,
    /// <summary><see cref="float"/>.</summary>
    Float = (int)PLUMB_POSITION_F32,
}

/// <summary>
/// A view of your numbers for each vertex: positions, or an attribute to interpolate. Nothing is copied.
/// An array of <see cref="Vec3"/>, or of x, y, z numbers, converts to it by itself; so does a span, on .NET 8.
/// </summary>
public readonly unsafe ref struct VertexData
{
    internal readonly HostMemory Memory;
    internal readonly uint Format;
    internal readonly int Stride;

    /// <summary>Bytes from the start of <see cref="Memory"/> to the first number.</summary>
    internal readonly int Offset;

    /// <summary>Views packed numbers, <paramref name="components"/> for each vertex.</summary>
    public VertexData(double[] values, int components)
        : this(HostMemory.Of(NotNull(values, nameof(values))), Vertices(values.Length, components), NumberType.Double, components) { }

    /// <summary>Views packed numbers, <paramref name="components"/> for each vertex.</summary>
    public VertexData(float[] values, int components)
        : this(HostMemory.Of(NotNull(values, nameof(values))), Vertices(values.Length, components), NumberType.Float, components) { }

    private VertexData(HostMemory memory, int count, NumberType type, int components, int stride = 0, int offset = 0)
    {
        Memory = memory;
        (Count, Format, Components, Stride, Offset) = (count, (uint)type, components, stride, offset);
    }

    /// <summary>The number of vertices.</summary>
    public int Count { get; }

    /// <summary>The count of numbers for each vertex.</summary>
    public int Components { get; }

    /// <summary>Views consecutive numbers inside each of your own vertex structs, such as Rhino's <c>Point3f</c>.</summary>
    /// <param name="vertices">One struct for each vertex.</param>
    /// <param name="type">The type of the numbers.</param>
    /// <param name="byteOffset">Where the first number lies in the struct.</param>
    /// <param name="components">How many numbers to take.</param>
    public static VertexData FromStructs<T>(T[] vertices, NumberType type, int byteOffset = 0, int components = 3) where T : unmanaged
    {
        RequireInside(sizeof(T), type, byteOffset, components);
        return new(HostMemory.Of(NotNull(vertices, nameof(vertices))), vertices.Length, type, components, sizeof(T), byteOffset);
    }

    /// <summary>Views points.</summary>
    public static implicit operator VertexData(Vec3[] points) => FromStructs(points, NumberType.Double);

    /// <summary>Views x, y, z, x, y, z and so on.</summary>
    public static implicit operator VertexData(double[] xyz) => new(xyz, 3);

    /// <summary>Views x, y, z, x, y, z and so on.</summary>
    public static implicit operator VertexData(float[] xyz) => new(xyz, 3);

#if NET8_0_OR_GREATER
    /// <summary>Views packed numbers, <paramref name="components"/> for each vertex.</summary>
    public VertexData(ReadOnlySpan<double> values, int components)
        : this(HostMemory.Of(values), Vertices(values.Length, components), NumberType.Double, components) { }

    /// <summary>Views packed numbers, <paramref name="components"/> for each vertex.</summary>
    public VertexData(ReadOnlySpan<float> values, int components)
        : this(HostMemory.Of(values), Vertices(values.Length, components), NumberType.Float, components) { }

    /// <inheritdoc cref="FromStructs{T}(T[], NumberType, int, int)"/>
    public static VertexData FromStructs<T>(ReadOnlySpan<T> vertices, NumberType type, int byteOffset = 0, int components = 3) where T : unmanaged
    {
        RequireInside(sizeof(T), type, byteOffset, components);
        return new(HostMemory.Of(vertices), vertices.Length, type, components, sizeof(T), byteOffset);
    }

    /// <summary>Views points.</summary>
    public static implicit operator VertexData(ReadOnlySpan<Vec3> points) => FromStructs(points, NumberType.Double);

    /// <summary>Views points.</summary>
    public static implicit operator VertexData(Span<Vec3> points) => (ReadOnlySpan<Vec3>)points;

    /// <summary>Views x, y, z, x, y, z and so on.</summary>
    public static implicit operator VertexData(ReadOnlySpan<double> xyz) => new(xyz, 3);

    /// <summary>Views x, y, z, x, y, z and so on.</summary>
    public static implicit operator VertexData(Span<double> xyz) => new(xyz, 3);

    /// <summary>Views x, y, z, x, y, z and so on.</summary>
    public static implicit operator VertexData(ReadOnlySpan<float> xyz) => new(xyz, 3);

    /// <summary>Views x, y, z, x, y, z and so on.</summary>
    public static implicit operator VertexData(Span<float> xyz) => new(xyz, 3);
#endif

    /// <summary>The position fields of a <c>plumb_geometry</c>, given <see cref="Memory"/> pinned.</summary>
    internal plumb_geometry AsPositions(byte* pinned) => Components == 3 || Count == 0
        ? new plumb_geometry
        {
            struct_size = (uint)sizeof(plumb_geometry),
            positions = pinned + Offset,
            position_format = Format,
            position_stride = (nuint)Stride,
            vertex_count = (nuint)Count,
        }
        : throw new ArgumentException($"A position has 3 components, not {Components}.", "positions");

    private static int Vertices(int length, int components) => components > 0 && length % components == 0
        ? length / components
        : throw new ArgumentException($"{length} numbers do not divide into vertices of {components}.", "values");

    private static void RequireInside(int structSize, NumberType type, int byteOffset, int components)
    {
        long size = type == NumberType.Float ? sizeof(float) : sizeof(double);
        if (byteOffset < 0 || components < 1 || byteOffset + components * size > structSize)
            throw new ArgumentException($"A struct of {structSize} bytes cannot hold {components} numbers of type {type} at byte {byteOffset}.");
    }
}
