using System;
using System.Collections.Generic;
using System.Linq;
using Autodesk.Revit.DB;

namespace Plumbray.Revit;

/// <summary>An element's meshes, in the coordinates of its document.</summary>
internal sealed class ElementShape(long category, long typeId)
{
    public long Category => category;

    public long TypeId => typeId;

    /// <summary>The pieces that have triangles, by their numbers in <see cref="ElementGeometry"/>.</summary>
    public List<(int Number, TriangleMesh Mesh, AffineTransform Transform)> Pieces { get; } = [];

    /// <summary>The shared meshes among them.</summary>
    public List<string> SymbolKeys { get; } = [];

    /// <summary>Why the geometry could not be read, if it could not.</summary>
    public string? Failure { get; set; }
}

/// <summary>
/// The meshes read from one document: one for each family symbol's geometry, and one for each element's own.
/// All placements of a linked document share them.
/// </summary>
internal sealed class DocumentShapes(Document document, ViewDetailLevel detail) : IDisposable
{
    private readonly Dictionary<long, ElementShape> shapes = [];
    private readonly MeshCache<string> symbolMeshes = new();
    private readonly Dictionary<string, (long SymbolId, HashSet<long> Users)> symbols = [];

    public Document Document => document;

    public ElementShape Get(Element element)
    {
        long id = element.Id.Value;
        if (shapes.TryGetValue(id, out ElementShape? shape))
            return shape;

        shapes[id] = shape = new ElementShape(element.Category?.Id.Value ?? 0, element.GetTypeId().Value);
        try
        {
            Read(element, shape);
        }
        catch (Exception exception) when (exception is InvalidGeometryException or LimitExceededException or Autodesk.Revit.Exceptions.ApplicationException)
        {
            // One corrupt element must not cost the user the whole model.
            shape.Failure = exception.Message;
        }
        catch
        {
            Forget(id);
            throw;
        }
        return shape;
    }

    /// <summary>Forgets changed elements, and adds to the set those that a changed type or symbol has reshaped.</summary>
    public void Forget(HashSet<long> changed)
    {
        if (changed.Any(id => document.GetElement(new ElementId(id)) is ElementType))
        {
            changed.UnionWith(symbols.Values.Where(symbol => changed.Contains(symbol.SymbolId)).SelectMany(symbol => symbol.Users).ToList());
            changed.UnionWith(shapes.Where(shape => changed.Contains(shape.Value.TypeId)).Select(shape => shape.Key).ToList());
        }
        foreach (long id in changed)
            Forget(id);
    }

    public void Dispose()
    {
        foreach (long id in shapes.Keys.ToList())
            Forget(id);
        symbolMeshes.Dispose();
    }

    private void Read(Element element, ElementShape shape)
    {
        GeometryObject[] geometry = ElementGeometry.Read(element, detail);
        MeshGeometry own = ElementGeometry.Triangulate(document, ElementGeometry.Piece(geometry, 0));
        if (own.TriangleCount > 0)
            shape.Pieces.Add((0, new TriangleMesh(own), AffineTransform.Identity));

        int number = 0;
        foreach (GeometryInstance instance in geometry.OfType<GeometryInstance>())
        {
            number++;
            AffineTransform transform = instance.Transform.ToAffine();
            if (!(Math.Abs(transform.Determinant) > 0))
            {
                shape.Failure = "A family instance has a singular transform.";
                continue;
            }

            using SymbolGeometryId symbol = instance.GetSymbolGeometryId();
            string key = symbol.AsUniqueIdentifier();
            if (!symbols.ContainsKey(key))
                symbols[key] = (symbol.SymbolId.Value, []);
            if (symbols[key].Users.Add(element.Id.Value))
                shape.SymbolKeys.Add(key);

            // A changed symbol gets a new mesh, never a new version: updating this one would show before the sync is whole.
            TriangleMesh mesh = symbolMeshes.Get(key, version: 0, () => ElementGeometry.Triangulate(document, instance.GetSymbolGeometry()));
            shape.Pieces.Add((number, mesh, transform));
        }
    }

    /// <summary>The scene keeps the triangles of a disposed mesh until the sync replaces its instances.</summary>
    private void Forget(long id)
    {
        if (!shapes.TryGetValue(id, out ElementShape? shape))
            return;
        shapes.Remove(id);
        shape.Pieces.Find(piece => piece.Number == 0).Mesh?.Dispose();
        foreach (string key in shape.SymbolKeys)
        {
            HashSet<long> users = symbols[key].Users;
            users.Remove(id);
            if (users.Count == 0)
            {
                symbols.Remove(key);
                symbolMeshes.Remove(key);
            }
        }
    }
}
