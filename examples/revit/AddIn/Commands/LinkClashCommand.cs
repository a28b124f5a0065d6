using System.Linq;
using Autodesk.Revit.Attributes;
using Autodesk.Revit.DB;
using Autodesk.Revit.UI;

namespace Plumbray.Revit;

/// <summary>Lists where the model cuts or repeats its links, deepest first, and selects both sides of each clash.</summary>
[Transaction(TransactionMode.ReadOnly)]
public sealed class LinkClashCommand : MirrorCommand
{
    private const string Title = "Clashes with links";

    /// <summary>A quarter of an inch. Elements that overlap by less only rest on each other.</summary>
    private const double Tolerance = 1.0 / 48;

    protected override void Run(UIDocument ui)
    {
        DocumentMirror mirror = App.MirrorOf(ui.Document);
        if (mirror.Models.Count == 1)
        {
            Show(Title, ["The model has no loaded link"]);
            return;
        }

        ElementKey host = ElementKey.WholeModel(DocumentMirror.HostModel);
        var options = new ClashOptions { A = QueryFilter.All.OnlyElements(host), B = QueryFilter.All.ExceptElements(host), Tolerance = Tolerance };
        Clash[] clashes = [.. mirror.Scene.FindClashes(options).OrderByDescending(clash => clash.Depth)];

        Select(ui, mirror, clashes.SelectMany(clash => new[] { clash.A, clash.B }));
        Show(Title, clashes.Length == 0 ? ["No clashes"] : [.. clashes.Select(clash => Report(mirror, clash))]);
    }

    private static string Report(DocumentMirror mirror, Clash clash)
    {
        string ours = Describe(mirror.GetElement(clash.A)), theirs = Describe(mirror.GetElement(clash.B));
        return clash.Kinds.HasFlag(ClashKinds.Duplicate)
            ? $"{ours} repeats {theirs}"
            : $"{ours} cuts {theirs} by {Format(mirror.Document, clash.Depth)}";
    }
}
