using System;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>A stretch of a ray inside one element.</summary>
public readonly struct RaySpan
{
#pragma warning disable CS0649 // The library writes it.
    internal readonly plumb_span Raw;
#pragma warning restore CS0649

    /// <summary>The ray's parameter where the stretch begins.</summary>
    public double TEntry => Raw.t_entry;

    /// <summary>The ray's parameter where it ends.</summary>
    public double TExit => Raw.t_exit;

    /// <summary>The element that it is inside.</summary>
    public ElementKey Key => new(Raw.element);

    /// <summary>The surface where it begins; null if the ray starts inside or comes in through a hole.</summary>
    public Hit? Entry => IfFound(new Hit(Raw.entry));

    /// <summary>The surface where it ends; null if the ray stops inside or leaves through a hole.</summary>
    public Hit? Exit => IfFound(new Hit(Raw.exit));

    /// <inheritdoc/>
    public override string ToString() => FormattableString.Invariant($"t = {TEntry} to {TExit} in {Key}");

    private static Hit? IfFound(Hit hit) => hit.Found ? hit : null;
}
