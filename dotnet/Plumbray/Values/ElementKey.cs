using System;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Names one element of one model, or a whole model.</summary>
public readonly struct ElementKey : IEquatable<ElementKey>
{
    internal readonly plumb_element Raw;

    /// <summary>Names an element by the ids that it was added with.</summary>
    public ElementKey(long element, int model = 0) =>
        Raw = unchecked(new plumb_element { element = (ulong)element, model = (uint)model });

    internal ElementKey(plumb_element raw) => Raw = raw;

    /// <summary>No element: the entry of <see cref="QueryOptions.IgnoreEach"/> for a query that ignores nothing.</summary>
    public static ElementKey None => new(new plumb_element { flags = PLUMB_ELEMENT_NONE });

    /// <summary>The host's id of the element.</summary>
    public long Element => unchecked((long)Raw.element);

    /// <summary>The host's number for the document, or for one placed link.</summary>
    public int Model => unchecked((int)Raw.model);

    /// <summary>Whether the key stands for every element of its model.</summary>
    public bool IsWholeModel => (Raw.flags & PLUMB_ELEMENT_WHOLE_MODEL) != 0;

    /// <summary>Whether the key is <see cref="None"/>.</summary>
    public bool IsNone => (Raw.flags & PLUMB_ELEMENT_NONE) != 0;

    /// <summary>Every element of a model.</summary>
    public static ElementKey WholeModel(int model) =>
        new(new plumb_element { model = unchecked((uint)model), flags = PLUMB_ELEMENT_WHOLE_MODEL });

    /// <summary>Whether two keys name the same thing.</summary>
    public static bool operator ==(ElementKey a, ElementKey b) => a.Equals(b);

    /// <summary>Whether two keys name different things.</summary>
    public static bool operator !=(ElementKey a, ElementKey b) => !a.Equals(b);

    /// <inheritdoc/>
    public bool Equals(ElementKey other) => Element == other.Element && Model == other.Model && Raw.flags == other.Raw.flags;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is ElementKey other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => (Element, Model).GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => IsNone ? "no element" : IsWholeModel ? $"model {Model}" : $"element {Element} of model {Model}";
}
