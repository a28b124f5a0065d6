using Autodesk.Revit.UI;

namespace Plumbray.Revit.Tests;

/// <summary>How a mirror follows its document.</summary>
internal static class SyncTests
{
    public static void AStaleMirrorSaysSoOnceAndAnswersFromItsLastSync()
    {
        Document document = NewDocument();
        Element moved = document.AddSlab(0), deleted = document.AddSlab(2);
        document.AddSlab(4);
        using DocumentMirror mirror = Synced(document);
        int notices = 0, before = Face.Triangulations;
        mirror.BecameStale += (_, _) => notices++;
        new Document(document.Application).AddSlab(0);
        Expect(!mirror.IsStale);

        moved.Change(_ => moved.Shape = Geometry(SlabAt(6)));
        document.Remove(deleted);
        document.AddSlab(8);
        Equal((true, 1), (mirror.IsStale, notices));
        Sequence([0, 2, 4], Undersides(mirror.Scene));
        Sequence([4, 6, 8], UndersidesAfterSync(mirror));
        Equal((false, 12), (mirror.IsStale, Face.Triangulations - before));
    }

    public static void AChangedSymbolReshapesInstancesThatRevitDoesNotReport()
    {
        Document document = NewDocument();
        ElementType symbol = document.Add(new ElementType { Shape = Geometry(SlabAt(0)) });
        symbol.Place(Lift(0));
        symbol.Place(Lift(10));
        using DocumentMirror mirror = Synced(document);
        symbol.Change(_ => symbol.Shape = Geometry(SlabAt(3)));
        Sequence([3, 13], UndersidesAfterSync(mirror));
    }

    public static void ALinkIsFollowedAsItMovesReloadsAndUnloads()
    {
        Document host = NewDocument(), linked = host.NewLinked(), reloaded = host.NewLinked();
        linked.AddSlab(0);
        reloaded.AddSlab(1);
        RevitLinkInstance link = host.Link(linked, Lift(2));
        var type = (RevitLinkType)host.GetElement(link.GetTypeId());
        using DocumentMirror mirror = Synced(host);

        int before = Face.Triangulations;
        link.Change(_ => link.Placement = Lift(4));
        Sequence([4], UndersidesAfterSync(mirror));
        Equal(before, Face.Triangulations);
        (linked.IsValidObject, type.Loaded) = (false, reloaded);
        Sequence([5], UndersidesAfterSync(mirror));
        type.Change(_ => reloaded.AddSlab(3));
        Sequence([5, 7], UndersidesAfterSync(mirror));
        type.Change(_ => type.Loaded = null);
        Sequence([], UndersidesAfterSync(mirror));
    }

    public static void AfterAnyEditsAndCancelledSyncsItEqualsAFreshMirror()
    {
        var random = new Random(7);
        Document document = NewDocument(), linked = document.NewLinked();
        linked.AddSlab(0);
        ElementType symbol = document.Add(new ElementType { Shape = Geometry(SlabAt(0)) });
        DesignOption option = document.Add(new DesignOption());
        List<Element> added = [];
        CancellationTokenSource? cancelOnRead = null;
        bool Include(Element element)
        {
            cancelOnRead?.Cancel();
            return MirrorOptions.IsBuilt(element);
        }
        using DocumentMirror mirror = Synced(document, new() { Include = Include });

        for (int step = 0; step < 300; step++)
        {
            int z = random.Next(1000);
            Element? some = added.Count > 0 ? added[random.Next(added.Count)] : null;
            switch (random.Next(10))
            {
                case 0: added.Add(document.AddSlab(z)); break;
                case 1: added.Add(symbol.Place(Lift(z))); break;
                case 2: added.Add(document.Link(linked, Lift(z))); break;
                case 3: symbol.Change(_ => symbol.Shape = Geometry(SlabAt(z))); break;
                case 4: option.Change(_ => option.IsPrimary = !option.IsPrimary); break;
                case 5: some?.Change(element => element.DesignOption = option); break;
                case 6 or 7 when some != null && added.Remove(some): document.Remove(some); break;
                case 8 when some is RevitLinkInstance link: link.Change(_ => link.Placement = Lift(z)); break;
                case 8: some?.Change(element => element.Shape = Geometry(SlabAt(z))); break;
            }
            if (random.Next(3) == 0)
            {
                double[] before = [.. Undersides(mirror.Scene)];
                try
                {
                    mirror.Sync(null, (cancelOnRead = new CancellationTokenSource()).Token);
                }
                catch (OperationCanceledException)
                {
                    Sequence(before, Undersides(mirror.Scene));
                }
            }
            else if (random.Next(2) == 0)
            {
                using DocumentMirror fresh = Synced(document);
                Sequence([.. Undersides(fresh.Scene)], UndersidesAfterSync(mirror));
            }
        }
    }

    public static void AnotherThreadAsksForASyncThroughAnExternalEvent()
    {
        Document document = NewDocument();
        using DocumentMirror mirror = Synced(document);
        document.AddSlab(1);
        Task synced = OnAnotherThread(mirror.SyncAsync);
        Expect(!synced.IsCompleted);
        ExternalEvent.RunPending();
        Expect(synced.Status == TaskStatus.RanToCompletion);
        Sequence([1], Undersides(mirror.Scene));

        document.IsValidObject = false;
        synced = mirror.SyncAsync();
        ExternalEvent.RunPending();
        Throws<InvalidOperationException>(synced.GetAwaiter().GetResult, "closed");
    }

    public static void AutoSyncCatchesUpWhenRevitIsIdle()
    {
        Document document = NewDocument();
        using DocumentMirror mirror = Synced(document, new() { AutoSync = true });
        ExternalEvent.RunPending();
        document.AddSlab(1);
        ExternalEvent.RunPending();
        Sequence([1], Undersides(mirror.Scene));
    }

    public static void DisposingStopsWatchingAndReleasesWaiters()
    {
        Document document = NewDocument();
        DocumentMirror mirror = Synced(document);
        Task waiting = mirror.SyncAsync();
        mirror.Dispose();
        Equal((0, true), (document.Application.Subscribers, waiting.IsCanceled));
        Throws<ObjectDisposedException>(() => mirror.Sync());
    }
}
