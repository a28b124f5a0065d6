using System.Collections.Generic;
using System.Linq;
using Autodesk.Revit.DB;

namespace Plumbray.Revit;

/// <summary>
/// Walks an element's geometry in a fixed order. Piece 0 is the element's own surfaces, and each further piece is one
/// of its family symbols. A surface's place in its piece is its part tag, so the same walk leads from a hit to the face.
/// </summary>
internal static class ElementGeometry
{
    public static GeometryObject[] Read(Element element, ViewDetailLevel detail, bool withReferences = false)
    {
        using var options = new Options { DetailLevel = detail, ComputeReferences = withReferences };
        GeometryElement? geometry = element is Autodesk.Revit.DB.Architecture.Room room ? room.ClosedShell : element.get_Geometry(options);
        return geometry?.ToArray() ?? [];
    }

    public static IEnumerable<GeometryObject> Piece(GeometryObject[] geometry, int piece) => piece == 0
        ? geometry.Where(item => item is not GeometryInstance)
        : geometry.OfType<GeometryInstance>().ElementAt(piece - 1).GetSymbolGeometry();

    /// <summary>Each <see cref="Face"/> and <see cref="Mesh"/>, those of nested families too, with its transform into the piece.</summary>
    public static IEnumerable<(GeometryObject Surface, AffineTransform Transform)> Surfaces(
        Document document, IEnumerable<GeometryObject>? piece, AffineTransform transform)
    {
        foreach (GeometryObject item in piece ?? [])
        {
            IEnumerable<(GeometryObject, AffineTransform)> surfaces = item switch
            {
                Solid solid when !IsLightCone(document, solid) => solid.Faces.Cast<GeometryObject>().Select(face => (face, transform)),
                Face or Mesh => [(item, transform)],
                GeometryInstance nested => Surfaces(document, nested.GetSymbolGeometry(), transform * nested.Transform.ToAffine()),
                GeometryElement group => Surfaces(document, group, transform),
                _ => [],
            };
            foreach (var surface in surfaces)
                yield return surface;
        }
    }

    public static MeshGeometry Triangulate(Document document, IEnumerable<GeometryObject>? piece)
    {
        List<Vec3> positions = [];
        List<uint> indices = [];
        List<MeshPart> parts = [];
        long tag = -1;
        foreach (var (surface, transform) in Surfaces(document, piece, AffineTransform.Identity))
        {
            tag++;
            if ((surface as Mesh ?? ((Face)surface).Triangulate()) is not { NumTriangles: > 0 } mesh)
                continue;

            parts.Add(new MeshPart(indices.Count / 3, mesh.NumTriangles, tag));
            uint first = (uint)positions.Count;
            positions.AddRange(mesh.Vertices.Select(vertex => transform.TransformPoint(vertex.ToVec3())));

            // A mirrored nested family would otherwise turn inside out.
            int[] corners = transform.Determinant < 0 ? [0, 2, 1] : [0, 1, 2];
            for (int i = 0, count = mesh.NumTriangles; i < count; i++)
            {
                MeshTriangle triangle = mesh.get_Triangle(i);
                foreach (int corner in corners)
                    indices.Add(first + triangle.get_Index(corner));
            }
        }
        return new MeshGeometry(positions.ToArray(), indices.ToArray(), parts.ToArray());
    }

    /// <summary>Revit models the light of a fixture as a solid.</summary>
    private static bool IsLightCone(Document document, Solid solid) =>
        document.GetElement(solid.GraphicsStyleId) is GraphicsStyle { GraphicsStyleCategory.BuiltInCategory: BuiltInCategory.OST_LightingFixtureSource };
}
