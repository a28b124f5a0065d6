using System;
using System.Collections.Generic;
using System.Linq;
using Autodesk.Revit.Attributes;
using Autodesk.Revit.DB;
using Autodesk.Revit.UI;
using Autodesk.Revit.UI.Selection;

namespace Plumbray.Revit;

/// <summary>Reports the lowest thing above each selected floor, stair, ramp or other element.</summary>
[Transaction(TransactionMode.ReadOnly)]
public sealed class HeadroomCommand : MirrorCommand
{
    // Lengths are in feet.
    private const double Spacing = 1.0 / 12;
    private const int MaxSamplesPerSide = 500;

    /// <summary>Anything nearer than this stands on the element, like a wall on its floor, and is not above it.</summary>
    private const double Resting = 1.0 / 256;

    protected override void Run(UIDocument ui)
    {
        ICollection<ElementId> ids = ui.Selection.GetElementIds();
        if (ids.Count == 0)
            ids = [ui.Selection.PickObject(ObjectType.Element, "Pick the element to measure above").ElementId];

        DocumentMirror mirror = App.MirrorOf(ui.Document);
        Show("Headroom", ids.Select(id => Report(mirror, ui.Document.GetElement(id))).ToList());
    }

    private static string Report(DocumentMirror mirror, Element element)
    {
        ElementKey key = DocumentMirror.KeyOf(element.Id);
        Ray[] down = element.get_BoundingBox(null) is { } box ? RaysDownThrough(box).ToArray() : [];
        Hit[] top = mirror.Scene.Raycast(down, new QueryOptions { Filter = QueryFilter.All.OnlyElements(key) });
        Ray[] up = top.Where(hit => hit.Found).Select(hit => new Ray(hit.Point, Vec3.UnitZ, tMin: Resting)).ToArray();
        if (up.Length == 0)
            return $"{Describe(element)}: no surface to measure from";

        // Culling lets a ray that starts inside a wall leave through its top.
        Hit[] above = mirror.Scene.Raycast(up, new QueryOptions { Ignore = key, Cull = Cull.Back });
        Hit lowest = above.Where(hit => hit.Found).OrderBy(hit => hit.T).FirstOrDefault();
        return lowest.Found
            ? $"{Describe(element)}: {Format(element.Document, lowest.T)} below {Describe(mirror.Identify(lowest).GetElement())}"
            : $"{Describe(element)}: nothing above";
    }

    private static IEnumerable<Ray> RaysDownThrough(BoundingBoxXYZ box)
    {
        Vec3 min = box.Min.ToVec3(), max = box.Max.ToVec3();
        return from x in Samples(min.X, max.X)
               from y in Samples(min.Y, max.Y)
               select new Ray(new Vec3(x, y, max.Z + 1), -Vec3.UnitZ);
    }

    private static IEnumerable<double> Samples(double from, double to)
    {
        int count = (int)Math.Min(Math.Ceiling((to - from) / Spacing), MaxSamplesPerSide);
        return Enumerable.Range(0, count).Select(i => from + (to - from) * (i + 0.5) / count);
    }
}
