using System;
using System.Collections;
using System.Collections.Generic;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>All hits of a batch: for each ray, a list with the nearest first.</summary>
public sealed class HitLists : IReadOnlyList<IReadOnlyList<Hit>>
{
    private readonly Hit[] hits;
    private readonly nuint[] offsets;

    private HitLists(Hit[] hits, nuint[] offsets) => (this.hits, this.offsets) = (hits, offsets);

    internal unsafe delegate int Query(plumb_query_options* options, plumb_hit* hits, nuint capacity, nuint* offsets);

    /// <summary>The number of rays.</summary>
    public int Count => offsets.Length - 1;

    /// <summary>The number of hits of all rays together.</summary>
    public int TotalHits => (int)offsets[Count];

    /// <summary>The hits of one ray.</summary>
    public IReadOnlyList<Hit> this[int ray] => ray >= 0 && ray < Count
        ? new ArraySegment<Hit>(hits, (int)offsets[ray], (int)(offsets[ray + 1] - offsets[ray]))
        : throw new ArgumentOutOfRangeException(nameof(ray));

    /// <summary>The hits of all rays in one array, ray by ray.</summary>
    public Hit[] ToArray()
    {
        var all = new Hit[TotalHits];
        Array.Copy(hits, all, all.Length);
        return all;
    }

    /// <inheritdoc/>
    public IEnumerator<IReadOnlyList<Hit>> GetEnumerator()
    {
        for (int ray = 0; ray < Count; ray++)
            yield return this[ray];
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Runs a query until its hits fit. Another thread's edit may make a second try too small as well.</summary>
    internal static unsafe HitLists Collect(in QueryScope scope, int count, Query query)
    {
        var options = scope.Options;
        var offsets = new nuint[count + 1];
        var hits = new Hit[2L * count + 30];
        while (true)
        {
            int status;
            fixed (Hit* output = hits)
            fixed (nuint* ends = offsets)
                status = scope.Finish(query(&options, (plumb_hit*)output, (nuint)hits.Length, ends));
            if (offsets[count] <= (nuint)hits.Length)
            {
                Errors.Check(status);
                return new HitLists(hits, offsets);
            }
            hits = new Hit[offsets[count] + offsets[count] / 16];
            offsets[count] = 0;
        }
    }
}
