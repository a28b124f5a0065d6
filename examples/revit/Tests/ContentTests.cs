namespace Plumbray.Revit.Tests;

/// <summary>What a mirror holds.</summary>
internal static class ContentTests
{
    public static void WhatNobodyExpectsToHitIsLeftOut()
    {
        Document document = NewDocument();
        document.AddSlab(0);
        document.AddSlab(2).DemolishedPhaseId = document.Add(new Phase()).Id;
        document.AddSlab(4).DesignOption = document.Add(new DesignOption { IsPrimary = false });
        document.AddSlab(6).DesignOption = document.Add(new DesignOption { IsPrimary = true });
        document.AddSlab(8, BuiltInCategory.OST_Mass);
        document.AddSlab(10).ViewSpecific = true;
        document.AddRoom("Office", SlabAt(12));
        document.Add(new Opening { Category = new Category(BuiltInCategory.OST_Floors), Shape = Geometry(SlabAt(14)) });
        Solid light = SlabAt(16);
        light.GraphicsStyleId = document.Add(new GraphicsStyle { GraphicsStyleCategory = new Category(BuiltInCategory.OST_LightingFixtureSource) }).Id;
        document.Add("Lamp", BuiltInCategory.OST_Furniture, light, SlabAt(18));

        using DocumentMirror mirror = Synced(document), masses = Synced(document, new() { Include = element => element.Name == "Slab 8" });
        Sequence([0, 6, 18], Undersides(mirror.Scene));
        Sequence([12], Undersides(mirror.Rooms));
        Sequence([8], Undersides(masses.Scene));
    }

    public static void APointFindsItsRoomInTheHostOrALink()
    {
        Document host = NewDocument(), linked = host.NewLinked();
        Element ward = linked.AddRoom("Ward", Box(Vec3.Zero, new Vec3(10, 10, 9)));
        host.Link(linked, Lift(5));
        Element office = host.AddRoom("Office", Box(Vec3.Zero, new Vec3(10, 10, 9)));
        host.AddRoom("Not placed", new Solid([]));
        host.AddSlab(20);
        using DocumentMirror mirror = Synced(host);
        Sequence([office, office, office, ward, null], new[] { 0, 2, 7, 12, 20.5 }.Select(z => (Element?)mirror.GetRoomAtPoint(new XYZ(5, 5, z))));
        Equal(DocumentMirror.KeyOf(office.Id), OnAnotherThread(() => mirror.RoomAt(new XYZ(5, 5, 2))));

        host.Remove(office);
        mirror.Sync();
        Expect(mirror.RoomAt(new XYZ(5, 5, 2)) == null);
    }

    public static void OnlyTheLastPhasesRoomsAreKept()
    {
        Document document = NewDocument();
        document.Add(new Phase());
        document.AddRoom("Old", SlabAt(0));
        using DocumentMirror mirror = Synced(document);
        Sequence([0], Undersides(mirror.Rooms));
        document.Add(new Phase());
        document.AddRoom("New", SlabAt(2));
        mirror.Sync();
        Sequence([2], Undersides(mirror.Rooms));
    }

    public static void ASymbolIsTriangulatedOnceHoweverOftenItIsPlaced()
    {
        Document document = NewDocument();
        ElementType symbol = document.Add(new ElementType { Shape = Geometry(SlabAt(0)) });
        symbol.Place(Lift(2));
        symbol.Place(new Transform { BasisZ = new XYZ(0, 0, -1), Origin = new XYZ(0, 0, 6) });
        int before = Face.Triangulations;
        using DocumentMirror mirror = Synced(document);
        symbol.Place(Lift(8));
        Sequence([2, 5, 8], UndersidesAfterSync(mirror));
        Equal(6, Face.Triangulations - before);
    }

    public static void AMirroredNestedFamilyKeepsItsOutsideOutside()
    {
        Document document = NewDocument();
        ElementType inner = document.Add(new ElementType { Shape = Geometry(SlabAt(0)) });
        var mirrored = new Transform { BasisZ = new XYZ(0, 0, -1), Origin = new XYZ(0, 0, 4) };
        document.Add(new ElementType { Shape = Geometry(inner.Instance(mirrored)) }).Place(Lift(10));
        using DocumentMirror mirror = Synced(document);
        Sequence([13], Undersides(mirror.Scene));
    }

    public static void EachPlacementOfALinkSharesItsMeshes()
    {
        Document host = NewDocument(), linked = host.NewLinked();
        linked.AddSlab(0);
        host.Link(linked, Lift(2));
        host.Link(linked, Lift(4));
        int before = Face.Triangulations;
        using DocumentMirror mirror = Synced(host), alone = Synced(host, new() { IncludeLinks = false });
        Sequence([2, 4], Undersides(mirror.Scene));
        Sequence([], Undersides(alone.Scene));
        Equal(6, Face.Triangulations - before);
    }

    public static void NestedAttachmentsShowButNotOverlaysOrCircles()
    {
        Document host = NewDocument(), middle = host.NewLinked(), inner = host.NewLinked();
        inner.AddSlab(1);
        middle.Link(inner, Lift(10), AttachmentType.Attachment);
        middle.Link(inner, Lift(20), AttachmentType.Overlay);
        inner.Link(middle, Lift(30), AttachmentType.Attachment);
        host.Link(middle, new Transform { BasisZ = new XYZ(0, 0, 2), Origin = new XYZ(0, 0, 100) });
        using DocumentMirror mirror = Synced(host);
        Sequence([122], Undersides(mirror.Scene));
    }

    public static void AViewDecidesInTheHostAndInLinks()
    {
        Document host = NewDocument(), linked = host.NewLinked();
        Element first = host.AddSlab(0), second = linked.AddSlab(2);
        host.AddSlab(4).DemolishedPhaseId = host.Add(new Phase()).Id;
        Element link = host.Link(linked, Transform.Identity);
        View view = host.Add(new View { Shows = element => element != first });
        using DocumentMirror mirror = Synced(host, new() { ViewId = view.Id });
        Sequence([2, 4], Undersides(mirror.Scene));

        view.Change(_ => view.Shows = element => element != second);
        Sequence([0, 4], UndersidesAfterSync(mirror));
        view.Shows = element => element != link && element != first;
        mirror.Invalidate();
        Sequence([4], UndersidesAfterSync(mirror));
        host.Remove(view);
        Throws<InvalidOperationException>(() => mirror.Sync(), "view has been deleted");
    }

    public static void ACorruptElementCostsOnlyItself()
    {
        Document document = NewDocument();
        Element corrupt = document.AddSlab(double.NaN), unreadable = document.AddSlab(0);
        unreadable.Shape = () => throw new Autodesk.Revit.Exceptions.ApplicationException("no geometry today");
        Element flat = document.Add(new ElementType { Shape = Geometry(SlabAt(0)) }).Place(new Transform { BasisZ = XYZ.Zero });
        document.Add("Empty", BuiltInCategory.OST_Walls, new Solid([new Face("degenerate", null)]), SlabAt(2));
        using DocumentMirror mirror = Synced(document);
        Sequence([2], Undersides(mirror.Scene));
        Sequence([corrupt.Id.Value, unreadable.Id.Value, flat.Id.Value], mirror.Failures.Select(failure => failure.Key.Element).OrderBy(id => id));

        corrupt.Change(_ => corrupt.Shape = Geometry(SlabAt(4)));
        Sequence([2, 4], UndersidesAfterSync(mirror));
        Equal(2, mirror.Failures.Count);
    }
}
