using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using Plumbray;

/// <summary>Casts the same rays from C and from C#, turn about, and prints the median round of each.</summary>
internal static unsafe class Program
{
    private const int Side = 100, RayCount = 10_000, Rounds = 201;

    private static void Main()
    {
        using var terrain = Terrain();
        using var scene = new Scene();
        scene.Add(terrain);
        var random = new Random(1);
        Vec3 At(double z) => new(Side * random.NextDouble(), Side * random.NextDouble(), z);
        Ray[] rays = Enumerable.Range(0, RayCount).Select(_ => Ray.Between(At(50), At(-5))).ToArray();
        var hits = new Hit[RayCount];
        IntPtr target = scene.Handle.DangerousGetHandle();

        Console.WriteLine($"{RuntimeInformation.FrameworkDescription}: {2 * Side * Side} triangles, {RayCount} rays, one thread");
        Compare("batch", () =>
        {
            fixed (Ray* input = rays)
            fixed (Hit* output = hits)
                cast_batch(target, input, RayCount, output);
            return hits[0].T;
        }, () =>
        {
            scene.Raycast(rays, hits, new QueryOptions { MaxThreads = 1 });
            return hits[0].T;
        });
        double EachFromC()
        {
            fixed (Ray* input = rays)
                return cast_each(target, input, RayCount);
        }
        Compare("TryRaycast", EachFromC, () =>
        {
            double sum = 0;
            for (int i = 0; i < rays.Length; i++)
                sum += scene.TryRaycast(rays[i], out Hit hit) ? hit.T : 0;
            return sum;
        });
        Compare("Raycast", EachFromC, () =>
        {
            double sum = 0;
            foreach (Ray ray in rays)
                sum += scene.Raycast(ray)?.T ?? 0;
            return sum;
        });
    }

    private static void Compare(string name, Func<double> fromC, Func<double> fromCSharp)
    {
        if (fromC() != fromCSharp())
            throw new InvalidOperationException("C and C# disagree.");
        var rounds = Enumerable.Range(0, Rounds).Select(_ => (C: Nanoseconds(fromC), CSharp: Nanoseconds(fromCSharp))).ToArray();
        double c = rounds.Select(round => round.C).OrderBy(time => time).ElementAt(Rounds / 2);
        double csharp = rounds.Select(round => round.CSharp).OrderBy(time => time).ElementAt(Rounds / 2);
        Console.WriteLine($"{name,-10} C {c:F1} ns a ray, C# {csharp:F1} ns: {csharp - c:+0.0;-0.0} ns, {csharp / c - 1:+0.0%;-0.0%}");
    }

    private static double Nanoseconds(Func<double> cast)
    {
        var watch = Stopwatch.StartNew();
        cast();
        return watch.Elapsed.TotalMilliseconds * 1e6 / RayCount;
    }

    private static TriangleMesh Terrain()
    {
        const int Row = Side + 1;
        var points = Enumerable.Range(0, Row * Row).Select(i => new Vec3(i % Row, i / Row, Math.Sin(i % Row) * Math.Cos(i / Row)));
        var cells = Enumerable.Range(0, Side * Row).Where(i => i % Row < Side);
        return new TriangleMesh(points.ToArray(), cells.SelectMany(i => new[] { i, i + 1, i + Row + 1, i, i + Row + 1, i + Row }).ToArray());
    }

    [DllImport("loops")]
    private static extern void cast_batch(IntPtr target, Ray* rays, int count, Hit* hits);

    [DllImport("loops")]
    private static extern double cast_each(IntPtr target, Ray* rays, int count);
}
