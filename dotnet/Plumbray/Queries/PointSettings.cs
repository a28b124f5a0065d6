using System;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>What it means for a mesh to hold a point.</summary>
public enum InsideRule
{
    /// <summary>The point is in one of the mesh's solids and in none of its cavities. A sheet has no inside.</summary>
    Auto = (int)PLUMB_INSIDE_AUTO,
    /// <summary>A ray from the point crosses the mesh an odd number of times.</summary>
    Parity = (int)PLUMB_INSIDE_PARITY,
    /// <summary>The generalised winding number has a magnitude over 1/2. It copes with holes and cracks.</summary>
    Winding = (int)PLUMB_INSIDE_WINDING,
}

/// <summary>Which surface a point is draped on.</summary>
public enum DrapeMode
{
    /// <summary>The highest, whether the point is above it or under it.</summary>
    Top = (int)PLUMB_DRAPE_TOP,
    /// <summary>The first at or under the point.</summary>
    Below = (int)PLUMB_DRAPE_BELOW,
}

/// <summary>Directions that all points look along: the sun's through a day, or patches of a sky.</summary>
public sealed class Sky
{
    /// <summary>The arrays are not copied.</summary>
    /// <param name="directions">From the points towards the sky.</param>
    /// <param name="weights">One for each direction; null for 1 each.</param>
    public Sky(Vec3[] directions, double[]? weights = null)
    {
        Directions = Errors.NotNull(directions, nameof(directions));
        if (weights != null && weights.Length != directions.Length)
            throw new ArgumentException($"There are {weights.Length} weights for {directions.Length} directions.", nameof(weights));
        Weights = weights;
    }

    /// <summary>Whether each weight is scaled by the cosine between its direction and the point's normal.</summary>
    public bool Cosine { get; set; }

    /// <summary>Where each ray begins, as for a <see cref="Ray"/>.</summary>
    public double TMin { get; set; }

    /// <summary>Where each ray ends, as for a <see cref="Ray"/>, except that 0 is no limit.</summary>
    public double TMax { get; set; } = double.PositiveInfinity;

    internal Vec3[] Directions { get; }

    internal double[]? Weights { get; }
}
