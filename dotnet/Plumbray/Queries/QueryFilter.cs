using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>
/// Chooses the instances that a query sees. Start from <see cref="All"/>; each method gives a narrower filter.
/// </summary>
/// <remarks>
/// A filter never changes, suits any scene and any thread, and needs no disposing. Its lists are indexed on first
/// use, so keep it for the next query: a hundred thousand hidden elements are then paid for once.
/// </remarks>
public sealed class QueryFilter
{
    // A null "only" list restricts nothing; an empty one lets nothing through.
    private readonly long[]? onlyCategories;
    private readonly long[] exceptCategories;
    private readonly ElementKey[]? onlyElements;
    private readonly ElementKey[] exceptElements;
    private PreparedFilter? prepared;

    private QueryFilter(long[]? onlyCategories, long[] exceptCategories, ElementKey[]? onlyElements, ElementKey[] exceptElements)
    {
        this.onlyCategories = onlyCategories;
        this.exceptCategories = exceptCategories;
        this.onlyElements = onlyElements;
        this.exceptElements = exceptElements;
    }

    /// <summary>The filter that lets everything through.</summary>
    public static QueryFilter All { get; } = new(null, [], null, []);

    /// <summary>The native form, valid while this object lives: follow the call with <see cref="GC.KeepAlive"/>.</summary>
    internal unsafe plumb_filter* Pointer => (prepared ?? Prepare()).Pointer;

    /// <summary>Keeps only instances of these categories.</summary>
    public QueryFilter OnlyCategories(IEnumerable<long> categories) =>
        new((onlyCategories?.Intersect(categories) ?? categories).ToArray(), exceptCategories, onlyElements, exceptElements);

    /// <summary>Keeps only instances of these categories.</summary>
    public QueryFilter OnlyCategories(params long[] categories) => OnlyCategories(categories.AsEnumerable());

    /// <summary>Leaves out instances of these categories.</summary>
    public QueryFilter ExceptCategories(IEnumerable<long> categories) =>
        new(onlyCategories, exceptCategories.Concat(categories).ToArray(), onlyElements, exceptElements);

    /// <summary>Leaves out instances of these categories.</summary>
    public QueryFilter ExceptCategories(params long[] categories) => ExceptCategories(categories.AsEnumerable());

    /// <summary>Keeps only these elements and whole models.</summary>
    public QueryFilter OnlyElements(IEnumerable<ElementKey> elements)
    {
        ElementKey[] only = elements.ToArray();
        if (onlyElements != null)
            only = only.Where(CoveredBy(onlyElements)).Union(onlyElements.Where(CoveredBy(only))).ToArray();
        return new(onlyCategories, exceptCategories, only, exceptElements);
    }

    /// <summary>Keeps only these elements and whole models.</summary>
    public QueryFilter OnlyElements(params ElementKey[] elements) => OnlyElements(elements.AsEnumerable());

    /// <summary>Leaves out these elements and whole models.</summary>
    public QueryFilter ExceptElements(IEnumerable<ElementKey> elements) =>
        new(onlyCategories, exceptCategories, onlyElements, exceptElements.Concat(elements).ToArray());

    /// <summary>Leaves out these elements and whole models.</summary>
    public QueryFilter ExceptElements(params ElementKey[] elements) => ExceptElements(elements.AsEnumerable());

    private static Func<ElementKey, bool> CoveredBy(ElementKey[] keys)
    {
        var set = new HashSet<ElementKey>(keys);
        return key => set.Contains(key) || set.Contains(ElementKey.WholeModel(key.Model));
    }

    private PreparedFilter Prepare()
    {
        var categories = (onlyCategories?.Except(exceptCategories).ToArray() ?? exceptCategories, onlyCategories != null);
        var excluded = CoveredBy(exceptElements);
        ElementKey[]? only = onlyElements?.Where(key => !excluded(key)).ToArray();

        // The library indexes one list of elements. Only "this model, but not that element of it" needs a second.
        bool onlyListSuffices = only != null && (exceptElements.Length == 0 || !only.Any(key => key.IsWholeModel));
        var fresh = onlyListSuffices
            ? new PreparedFilter(categories, (only!, Only: true), alsoOnly: null)
            : new PreparedFilter(categories, (exceptElements, Only: false), alsoOnly: only);
        return Interlocked.CompareExchange(ref prepared, fresh, null) ?? fresh;
    }
}
