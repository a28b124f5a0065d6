using System;
using System.Collections.Generic;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Which solids are cut when a face of theirs lies in the plane.</summary>
public enum SectionSide
{
    /// <summary>Those on either side.</summary>
    Both = (int)PLUMB_SECTION_BOTH,

    /// <summary>As if the plane lay infinitely little higher: at floor level, the walls and not the slab.</summary>
    Above = (int)PLUMB_SECTION_ABOVE,

    /// <summary>As if the plane lay infinitely little lower.</summary>
    Below = (int)PLUMB_SECTION_BELOW,
}

/// <summary>A line in which a plane cuts one instance.</summary>
public sealed class SectionPolyline
{
    private readonly plumb_polyline raw;

    internal SectionPolyline(plumb_polyline raw, Vec3[] points)
    {
        this.raw = raw;
        Points = new ArraySegment<Vec3>(points, (int)raw.first_point, (int)raw.point_count);
    }

    /// <summary>Its corners. A closed line does not repeat its first.</summary>
    public IReadOnlyList<Vec3> Points { get; }

    /// <summary>Whether its last point leads back to its first.</summary>
    public bool IsClosed => (raw.flags & PLUMB_POLYLINE_CLOSED) != 0;

    /// <summary>Whether it runs clockwise around a void, seen from above. Outlines run anticlockwise.</summary>
    public bool IsHole => (raw.flags & PLUMB_POLYLINE_HOLE) != 0;

    /// <summary>The area within it: negative for a hole, and 0 for an open line.</summary>
    public double Area => raw.area;

    /// <summary>The index of the plane that cut it.</summary>
    public int Plane => (int)raw.plane;

    /// <summary>The element that was cut.</summary>
    public ElementKey Key => new(raw.element);

    /// <summary>The host's category of the element.</summary>
    public long Category => raw.category;

    /// <summary>The instance, for a section of a scene.</summary>
    public InstanceId Instance => new(raw.instance);
}
