using System;
using System.Collections;
using System.Collections.Generic;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>A list of results for each query of a batch.</summary>
public sealed class ResultLists<T> : IReadOnlyList<IReadOnlyList<T>> where T : unmanaged
{
    private readonly T[] items;
    private readonly nuint[] offsets;

    /// <summary>Runs a query until its results fit. Another thread's edit may make a second try too small as well.</summary>
    internal unsafe ResultLists(in QueryScope scope, int count, ListQuery query)
    {
        var options = scope.Options;
        offsets = new nuint[count + 1];
        items = new T[2L * count + 30];
        while (true)
        {
            int status;
            fixed (T* output = items)
            fixed (nuint* ends = offsets)
                status = scope.Finish(query(&options, output, (nuint)items.Length, ends));
            if (offsets[count] <= (nuint)items.Length)
            {
                Errors.Check(status);
                return;
            }
            items = new T[offsets[count] + offsets[count] / 16];
            offsets[count] = 0;
        }
    }

    /// <summary>The number of queries.</summary>
    public int Count => offsets.Length - 1;

    /// <summary>The number of results of all queries together.</summary>
    public int TotalCount => (int)offsets[Count];

    /// <summary>The results of one query.</summary>
    public IReadOnlyList<T> this[int query] => query >= 0 && query < Count
        ? new ArraySegment<T>(items, (int)offsets[query], (int)(offsets[query + 1] - offsets[query]))
        : throw new ArgumentOutOfRangeException(nameof(query));

    /// <summary>All results in one array, query by query.</summary>
    public T[] ToArray()
    {
        var all = new T[TotalCount];
        Array.Copy(items, all, all.Length);
        return all;
    }

    /// <inheritdoc/>
    public IEnumerator<IReadOnlyList<T>> GetEnumerator()
    {
        for (int query = 0; query < Count; query++)
            yield return this[query];
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

internal unsafe delegate int ListQuery(plumb_query_options* options, void* items, nuint capacity, nuint* offsets);
