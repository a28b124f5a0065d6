using System.Collections.Generic;
using System.Linq;
using Autodesk.Revit.DB;

namespace Plumbray.Revit;

/// <summary>Finds the loaded links that show in a host document, nested ones too.</summary>
internal static class LinkFinder
{
    public static IEnumerable<(long[] LinkIds, long TypeId, Document Document, AffineTransform Transform)> Find(Document host, ElementId? viewId)
    {
        using var collector = viewId == null ? new FilteredElementCollector(host) : new FilteredElementCollector(host, viewId);
        return Instances(collector)
            .Where(link => viewId != null || MirrorOptions.IsFinalDesign(link))
            .SelectMany(link => Below(link, [], [host], AffineTransform.Identity)
                .Select(found => (found.LinkIds, link.GetTypeId().Value, found.Document, found.Transform)))
            .ToList();
    }

    private static IEnumerable<(long[] LinkIds, Document Document, AffineTransform Transform)> Below(
        RevitLinkInstance link, long[] outerIds, Document[] outerDocuments, AffineTransform outer)
    {
        // An unloaded link has no document, and models may link each other in a circle.
        if (link.GetLinkDocument() is not { } document || outerDocuments.Contains(document))
            yield break;
        long[] ids = [.. outerIds, link.Id.Value];
        AffineTransform transform = outer * link.GetTotalTransform().ToAffine();
        yield return (ids, document, transform);

        // An overlay shows only in the model that links it directly.
        using var collector = new FilteredElementCollector(document);
        var attached = Instances(collector).Where(nested =>
            MirrorOptions.IsFinalDesign(nested) && document.GetElement(nested.GetTypeId()) is RevitLinkType { AttachmentType: AttachmentType.Attachment });
        foreach (var found in attached.SelectMany(nested => Below(nested, ids, [.. outerDocuments, document], transform)))
            yield return found;
    }

    private static List<RevitLinkInstance> Instances(FilteredElementCollector collector) =>
        collector.OfClass(typeof(RevitLinkInstance)).Cast<RevitLinkInstance>().ToList();
}
