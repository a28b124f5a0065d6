using Plumbray.Interop;

namespace Plumbray;

/// <summary>Settings of a search for clashes.</summary>
public struct ClashOptions
{
    /// <summary>A pair is reported if it has one of these. The default is hard clashes and duplicates, and clearance too if one is given.</summary>
    public ClashKinds Kinds { get; set; }

    /// <summary>The instances on one side; null for all. To recheck what has changed, keep only those elements.</summary>
    public QueryFilter? A { get; set; }

    /// <summary>The instances on the other side, which may share some with the first; null for all.</summary>
    public QueryFilter? B { get; set; }

    /// <summary>Overlaps and gaps up to this only touch. It is raised to the coordinates' rounding noise.</summary>
    public double Tolerance { get; set; }

    /// <summary>The gap under which a pair is <see cref="ClashKinds.Clearance"/>.</summary>
    public double Clearance { get; set; }

    /// <summary>The most threads to use: 0 for every core, 1 for the calling thread alone.</summary>
    public int MaxThreads { get; set; }

    /// <summary>Valid until <see cref="Finish"/>.</summary>
    internal readonly unsafe plumb_clash_options ToNative(in ProgressScope scope) => new()
    {
        struct_size = (uint)sizeof(plumb_clash_options),
        kinds = (uint)Kinds,
        a = A == null ? null : A.Pointer,
        b = B == null ? null : B.Pointer,
        tolerance = Tolerance,
        clearance = Clearance,
        max_threads = Errors.NotNegative(MaxThreads, nameof(MaxThreads)),
        progress = scope.Callback,
        user_data = scope.UserData,
    };

    /// <summary>Takes the status of a call made with these options, and keeps the filters alive until then.</summary>
    internal readonly int Finish(in ProgressScope scope, int status)
    {
        System.GC.KeepAlive(A);
        System.GC.KeepAlive(B);
        return scope.Finish(status);
    }
}
