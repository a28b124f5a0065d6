using System.Threading;
using System.Threading.Tasks;

namespace Plumbray.Tests;

internal static class MeshCacheTests
{
    public static void AVersionIsReadOnceUntilItIsInvalidated()
    {
        using var cache = new MeshCache<string>();
        int reads = 0;
        MeshGeometry Read() => new(SquareCorners(Interlocked.Increment(ref reads)), SquareIndices);
        Expect(!cache.Has("slab", 1));
        Parallel.For(0, 8, _ => Equal(1, Height(cache.Get("slab", 1, Read))));
        Expect(cache.Has("slab", 1) && !cache.Has("slab", 2) && reads == 1);
        Expect(cache.Invalidate("slab") && !cache.Invalidate("wall") && !cache.Has("slab", 1));
        Equal(2, Height(cache.Get("slab", 1, Read)));
    }

    public static void NewPositionsRefitAndNewTrianglesRebuild()
    {
        // Wear tells the two apart: it is 1 after a build.
        using var cache = new MeshCache<int>();
        Vec3[] strip = Enumerable.Range(0, 900).Select(i => new Vec3(i, i % 3, i % 2)).ToArray();
        int[] reversed = Enumerable.Range(0, 900).Reverse().ToArray();
        TriangleMesh mesh = cache.Get(7, 1, () => new(strip));
        Equal(1, mesh.GetInfo().Wear);
        Expect(cache.Get(7, 2, () => new(Scatter(900, 1))).GetInfo().Wear > 1);
        Equal(1, cache.Build(7, 2, new(Scatter(900, 1))).GetInfo().Wear);
        Equal((899, 898, 897), cache.Get(7, 3, () => new(strip, reversed)).GetTriangle(0).Indices);
        Equal(8, cache.Get(7, 4, () => new(strip, reversed, [new(0, 1, tag: 8)])).GetTriangle(0).PartTag);
        Equal(1, mesh.GetInfo().PartCount);
    }

    public static void AFailedUpdateLeavesTheLastVersion()
    {
        using var cache = new MeshCache<int>();
        TriangleMesh mesh = cache.Build(1, 1, new(SquareCorners(1), SquareIndices));
        Throws<InvalidGeometryException>(() => cache.Get(1, 2, () => new(SquareCorners(double.NaN), SquareIndices)));
        Throws<FormatException>(() => cache.Get(2, 1, () => throw new FormatException()));
        Expect(cache.Has(1, 1) && cache.Count == 1 && Height(mesh) == 1);
    }

    public static void TheCacheOwnsItsMeshes()
    {
        var cache = new MeshCache<int>();
        TriangleMesh first = cache.Build(1, 1, new(Scatter(3, 1))), second = cache.Build(2, 1, new(Scatter(3, 1)));
        Expect(cache.Remove(1) && !cache.Remove(1));
        Throws<ObjectDisposedException>(() => first.GetInfo());
        cache.Dispose();
        Throws<ObjectDisposedException>(() => second.GetInfo());
        Throws<ObjectDisposedException>(() => cache.Get(2, 1, () => default));
    }
}
