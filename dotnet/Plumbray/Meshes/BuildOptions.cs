using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>How a tree is built. Every kind gives the same answers, bit for bit.</summary>
public enum TreeKind
{
    /// <summary>By the surface area heuristic, for the fastest queries.</summary>
    Sah = (int)PLUMB_TREE_SAH,
    /// <summary>By splitting each box at its middle.</summary>
    Midpoint = (int)PLUMB_TREE_MIDPOINT,
    /// <summary>By splitting each box in eight.</summary>
    Octree = (int)PLUMB_TREE_OCTREE,
    /// <summary>No tree: every query tests every triangle.</summary>
    None = (int)PLUMB_TREE_NONE,
}

/// <summary>Settings for building a tree. The defaults suit almost every model.</summary>
public struct BuildOptions
{
    /// <summary>The kind of tree.</summary>
    public TreeKind Tree { get; set; }

    /// <summary>The most triangles in a leaf; 0 lets the library choose.</summary>
    public int MaxLeafTriangles { get; set; }

    /// <summary>The most threads to use: 0 for every core, 1 for the calling thread alone.</summary>
    public int MaxThreads { get; set; }

    internal readonly unsafe plumb_build_options ToNative(ProgressScope progress) => new()
    {
        struct_size = (uint)sizeof(plumb_build_options),
        tree = (uint)Tree,
        max_leaf_triangles = Errors.NotNegative(MaxLeafTriangles, nameof(MaxLeafTriangles)),
        max_threads = Errors.NotNegative(MaxThreads, nameof(MaxThreads)),
        progress = progress.Callback,
        user_data = progress.UserData,
    };
}
