using System;
using System.Threading;
using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Which elements a region selects. Both are judged exactly, on triangles.</summary>
public enum SelectMode
{
    /// <summary>Those with a triangle that meets the region.</summary>
    Crossing = (int)PLUMB_SELECT_CROSSING,

    /// <summary>Those that lie wholly within it.</summary>
    Window = (int)PLUMB_SELECT_WINDOW,
}

public abstract unsafe partial class QueryTarget
{
    /// <summary>The elements in or crossing a box, by model and element.</summary>
    /// <exception cref="InvalidQueryException">The box has a NaN, or a minimum above its maximum.</exception>
    public ElementKey[] SelectBox(BoundingBox3 box, SelectMode mode = SelectMode.Crossing, QueryOptions options = default) =>
        SelectBoxes(new[] { box }, mode, options).ToArray();

    /// <summary>The elements in or crossing each box, found on all cores.</summary>
    public ResultLists<ElementKey> SelectBoxes(
        BoundingBox3[] boxes, SelectMode mode = SelectMode.Crossing,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        ListEach<ElementKey>(NotNull(boxes, nameof(boxes)).Length, options, progress, cancellationToken, (native, found, capacity, offsets) =>
        {
            fixed (BoundingBox3* input = boxes)
                return plumb_select_boxes(Pointer, (plumb_box*)input, (nuint)boxes.Length, (uint)mode, native, (plumb_element*)found, capacity, offsets);
        });

    /// <summary>The elements in or crossing a sphere, by model and element.</summary>
    /// <exception cref="InvalidQueryException">The sphere has a NaN, an infinity or a negative radius.</exception>
    public ElementKey[] SelectSphere(Sphere3 sphere, SelectMode mode = SelectMode.Crossing, QueryOptions options = default) =>
        SelectSpheres(new[] { sphere }, mode, options).ToArray();

    /// <summary>The elements in or crossing each sphere, found on all cores.</summary>
    public ResultLists<ElementKey> SelectSpheres(
        Sphere3[] spheres, SelectMode mode = SelectMode.Crossing,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default) =>
        ListEach<ElementKey>(NotNull(spheres, nameof(spheres)).Length, options, progress, cancellationToken, (native, found, capacity, offsets) =>
        {
            fixed (Sphere3* input = spheres)
                return plumb_select_spheres(Pointer, (plumb_sphere*)input, (nuint)spheres.Length, (uint)mode, native, (plumb_element*)found, capacity, offsets);
        });

    /// <summary>The elements in or crossing the region that is above none of 1 to 64 planes, such as a turned box or a rubber band.</summary>
    /// <exception cref="InvalidQueryException">A plane has a NaN, an infinity or a zero normal.</exception>
    public ElementKey[] SelectConvex(Plane3[] planes, SelectMode mode = SelectMode.Crossing, QueryOptions options = default) =>
        SelectConvex(planes, NotNull(planes, nameof(planes)).Length, mode, options).ToArray();

    /// <summary>The same for a batch of regions, whose planes come one region after another.</summary>
    public ResultLists<ElementKey> SelectConvex(
        Plane3[] planes, int planesEach, SelectMode mode = SelectMode.Crossing,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        if (planesEach <= 0 || NotNull(planes, nameof(planes)).Length % planesEach != 0)
            throw new ArgumentException($"The planes cannot be divided into regions of {planesEach}.", nameof(planes));
        int count = planes.Length / planesEach;
        return ListEach<ElementKey>(count, options, progress, cancellationToken, (native, found, capacity, offsets) =>
        {
            fixed (Plane3* input = planes)
                return plumb_select_convex(Pointer, (plumb_plane*)input, (nuint)planesEach, (nuint)count, (uint)mode, native, (plumb_element*)found, capacity, offsets);
        });
    }
}
