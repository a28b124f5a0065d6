namespace Plumbray.Tests;

/// <summary>The geometry that the tests share.</summary>
internal static class Shapes
{
    public static readonly int[] SquareIndices = [0, 1, 2, 0, 2, 3];

    /// <summary>The bottom, the top, the front, and then the other sides.</summary>
    public static readonly int[] BoxIndices = [0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5];

    /// <summary>Meets the first triangle of every square.</summary>
    public static readonly Ray Upward = new(new Vec3(0.75, 0.25, 0), Vec3.UnitZ);

    public static readonly Ray Astray = new(new Vec3(5, 5, 0), Vec3.UnitZ);

    public static readonly Ray Directionless = new(Vec3.Zero, Vec3.Zero);

    /// <summary>The unit square at a height, facing up.</summary>
    public static Vec3[] SquareCorners(double z) => [new(0, 0, z), new(1, 0, z), new(1, 1, z), new(0, 1, z)];

    public static TriangleMesh Square(double z) => new(SquareCorners(z), SquareIndices);

    public static Vec3[] BoxCorners(Vec3 min, Vec3 max) =>
        Enumerable.Range(0, 8).Select(i => new Vec3((i % 2 < 1 ? min : max).X, (i % 4 < 2 ? min : max).Y, (i < 4 ? min : max).Z)).ToArray();

    /// <summary>A closed box that faces outwards.</summary>
    public static TriangleMesh Box(Vec3 min, Vec3 max) => new(BoxCorners(min, max), BoxIndices);

    public static AffineTransform Lift(double z) => AffineTransform.Translation(new Vec3(0, 0, z));

    /// <summary>Squares at heights 1, 2, 3 and so on, each with its height as element and ten times that as category.</summary>
    public static Scene Storeys(int count)
    {
        using var slab = Square(0);
        var scene = new Scene();
        for (int level = 1; level <= count; level++)
            scene.Add(slab, level, Lift(level), category: 10 * level);
        return scene;
    }

    /// <summary>Where <see cref="Upward"/> first hits, or -1.</summary>
    public static double Height(QueryTarget target, QueryOptions options = default) => target.Raycast(Upward, options)?.T ?? -1;

    /// <summary>Seeded points in the unit cube.</summary>
    public static Vec3[] Scatter(int count, int seed)
    {
        var random = new Random(seed);
        return Enumerable.Range(0, count).Select(_ => new Vec3(random.NextDouble(), random.NextDouble(), random.NextDouble())).ToArray();
    }
}
