using System.Linq;
using Autodesk.Revit.Attributes;
using Autodesk.Revit.UI;
using Autodesk.Revit.UI.Selection;

namespace Plumbray.Revit;

/// <summary>Lists and selects what stands between two picked points, in the model and its links.</summary>
[Transaction(TransactionMode.ReadOnly)]
public sealed class SightLineCommand : MirrorCommand
{
    /// <summary>Half an inch. Revit picks on the true surface, which its triangles only come close to.</summary>
    private const double EndMargin = 1.0 / 24;

    protected override void Run(UIDocument ui)
    {
        Vec3 eye = ui.Selection.PickObject(ObjectType.PointOnElement, "Pick where to look from").GlobalPoint.ToVec3();
        Vec3 target = ui.Selection.PickObject(ObjectType.PointOnElement, "Pick what to look at").GlobalPoint.ToVec3();
        double length = (target - eye).Length;

        DocumentMirror mirror = App.MirrorOf(ui.Document);
        Hit[] hits = length > 2 * EndMargin
            ? mirror.Scene.RaycastAll(new Ray(eye, (target - eye).Normalized(), EndMargin, length - EndMargin))
            : [];

        Hit[] blockers = [.. hits.GroupBy(hit => hit.Key).Select(element => element.First())];
        Select(ui, mirror, blockers.Select(hit => hit.Key));
        Show("Sight line", blockers.Length == 0
            ? [$"Clear over {Format(ui.Document, length)}"]
            : [.. blockers.Select(hit => $"Blocked at {Format(ui.Document, hit.T)} by {Describe(mirror.GetElement(hit.Key))}")]);
    }
}
