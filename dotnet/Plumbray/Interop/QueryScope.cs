using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Plumbray.Interop;

/// <summary>
/// All that a batch query needs besides its buffers: options, filter, ignored elements, progress and cancellation.
/// <code>
/// using var scope = new QueryScope(options, count, progress, cancellationToken);
/// var native = scope.Options;
/// Check(scope.Finish(plumb_some_query(Pointer, input, (nuint)count, &amp;native, output)));
/// </code>
/// </summary>
internal readonly unsafe ref struct QueryScope
{
    public readonly plumb_query_options Options;

    private readonly QueryOptions source;
    private readonly ProgressScope progress;
    private readonly GCHandle ignored;

    public QueryScope(in QueryOptions options, int count, IProgress<double>? progress, CancellationToken cancellationToken)
    {
        source = options;
        Options = options.ToNative();
        ElementKey[]? keys = options.IgnoredBy(count);
        this.progress = new ProgressScope(progress, cancellationToken);
        Options.progress = this.progress.Callback;
        Options.user_data = this.progress.UserData;
        if (keys != null)
        {
            ignored = GCHandle.Alloc(keys, GCHandleType.Pinned);
            Options.ignore_each = (plumb_element*)ignored.AddrOfPinnedObject();
        }
    }

    public int Finish(int status) => source.Finish(progress.Finish(status));

    public void Dispose()
    {
        progress.Dispose();
        if (ignored.IsAllocated)
            ignored.Free();
    }
}
