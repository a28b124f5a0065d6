using Autodesk.Revit.DB;

namespace Plumbray.Revit;

/// <summary>
/// What a ray hit, with the property names of Revit's <see cref="Reference"/>. Read the properties on any thread.
/// The methods go to the document, so they need the Revit API's context.
/// </summary>
internal sealed class MirrorReference(DocumentMirror mirror, Hit hit, long[] linkIds)
{
    /// <summary>The element in the host document: for a hit in a link, the link instance.</summary>
    public ElementId ElementId => new(linkIds.Length == 0 ? hit.Element : linkIds[0]);

    /// <summary>The element in the linked document, or the invalid id for a hit in the host.</summary>
    public ElementId LinkedElementId => linkIds.Length == 0 ? ElementId.InvalidElementId : new(hit.Element);

    public XYZ GlobalPoint => hit.Point.ToXYZ();

    /// <summary>The outward normal of the triangle that was hit.</summary>
    public XYZ Normal => hit.Normal.ToXYZ();

    /// <summary>The element that was hit, in whichever document; null if it is gone.</summary>
    public Element? GetElement() => mirror.GetElement(hit.Key);

    /// <summary>A Revit reference to that element, for selecting or tagging; null if it is gone.</summary>
    public Reference? GetElementReference() => mirror.GetReference(hit.Key);

    /// <summary>A Revit reference to the face, for dimensions and hosting. Null for a mesh, or once the element has changed.</summary>
    public Reference? GetFaceReference() => mirror.GetFaceReference(hit);
}

/// <summary>Takes the place of <see cref="ReferenceWithContext"/>.</summary>
internal sealed class MirrorHit(double proximity, MirrorReference reference)
{
    /// <summary>The distance from the ray's origin, in feet.</summary>
    public double Proximity => proximity;

    public MirrorReference GetReference() => reference;
}
