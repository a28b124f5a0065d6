using Plumbray.Interop;

namespace Plumbray;

/// <summary>What <see cref="QueryTarget.GetInfo"/> tells about a mesh or a scene.</summary>
public readonly struct TargetInfo
{
    private readonly plumb_info raw;

    internal TargetInfo(plumb_info raw) => this.raw = raw;

    /// <summary>The box around every triangle.</summary>
    public BoundingBox3 Bounds => new(raw.bounds);

    /// <summary>Whether a mesh has no open edge, once equal positions count as one vertex.</summary>
    public bool IsClosed => (raw.flags & Native.PLUMB_INFO_CLOSED) != 0;

    /// <summary>Whether a mesh's solids had cracks or openings, which queries take as closed.</summary>
    public bool IsRepaired => (raw.flags & Native.PLUMB_INFO_REPAIRED) != 0;

    /// <summary>The number of shells that are solids. A scene counts shells once for each placement.</summary>
    public long SolidCount => (long)raw.solid_count;

    /// <summary>The number of shells that are cavities in solids.</summary>
    public long CavityCount => (long)raw.cavity_count;

    /// <summary>The number of shells that are sheets, which have no inside.</summary>
    public long SheetCount => (long)raw.sheet_count;

    /// <summary>The number of vertices.</summary>
    public long VertexCount => (long)raw.vertex_count;

    /// <summary>The number of triangles. A scene counts them once for each placement.</summary>
    public long TriangleCount => (long)raw.triangle_count;

    /// <summary>The number of parts.</summary>
    public long PartCount => (long)raw.part_count;

    /// <summary>The number of instances in a scene.</summary>
    public long InstanceCount => (long)raw.instance_count;

    /// <summary>The number of nodes in the tree.</summary>
    public long NodeCount => (long)raw.node_count;

    /// <summary>The depth of the tree.</summary>
    public int Depth => (int)raw.depth;

    /// <summary>The native memory in use. A scene counts each of its meshes once.</summary>
    public long MemoryBytes => (long)raw.memory_bytes;

    /// <summary>How much refits have slowed the tree: 1 when fresh, 2 when rays are expected to cost double.</summary>
    public double Wear => raw.wear;
}

/// <summary>One triangle, in the coordinates of the mesh or scene that was asked.</summary>
public readonly struct TriangleInfo
{
    private readonly plumb_triangle raw;

    internal TriangleInfo(plumb_triangle raw) => this.raw = raw;

    /// <summary>The first corner.</summary>
    public Vec3 A => new(raw.corners_0);

    /// <summary>The second corner.</summary>
    public Vec3 B => new(raw.corners_1);

    /// <summary>The third corner.</summary>
    public Vec3 C => new(raw.corners_2);

    /// <summary>The corners' vertex numbers in the mesh.</summary>
    public (int A, int B, int C) Indices => ((int)raw.vertices_0, (int)raw.vertices_1, (int)raw.vertices_2);

    /// <summary>The index of the triangle's part, or -1 if it has none.</summary>
    public int Part => unchecked((int)raw.part);

    /// <summary>The <see cref="MeshPart.Tag"/> of that part.</summary>
    public long PartTag => unchecked((long)raw.part_tag);
}
