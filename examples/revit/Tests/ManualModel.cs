namespace Plumbray.Revit.Tests;

/// <summary>What the code in docs/revit.md takes as given: an office between a floor and a ceiling, with a linked pipe.</summary>
internal static class ManualModel
{
    public static readonly Document document = NewDocument();

    static ManualModel()
    {
        document.Add("Floor", BuiltInCategory.OST_Floors, SlabAt(-1));
        document.Add("Ceiling", BuiltInCategory.OST_Ceilings, SlabAt(9));
        document.AddRoom("Office", Box(Vec3.Zero, new Vec3(10, 10, 9)));
        Document services = document.NewLinked();
        services.Add("Pipe", BuiltInCategory.OST_PipeCurves, Box(new Vec3(0, 4, 7), new Vec3(10, 6, 8)));
        document.Link(services, Transform.Identity);
    }
}
