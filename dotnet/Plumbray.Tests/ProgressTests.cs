using System.Threading;

namespace Plumbray.Tests;

/// <summary>Hears progress on the calling thread, as <see cref="Progress{T}"/> does not.</summary>
internal sealed class OnProgress(Action<double> action) : IProgress<double>
{
    public void Report(double fraction) => action(fraction);
}

internal static class ProgressTests
{
    private static readonly Ray[] Rays = Enumerable.Repeat(Upward, 5000).ToArray();

    public static void ProgressStartsAtZeroAndNeverFalls()
    {
        using var scene = Storeys(5);
        var heard = new List<double>();
        scene.RaycastAll(Rays, progress: new OnProgress(heard.Add));
        Equal(0, heard[0]);
        Sequence(heard.OrderBy(fraction => fraction).ToArray(), heard);
        Expect(heard.Last() <= 1);
    }

    public static void ATokenCancelsEveryLongCallAndChangesNothing() => ForEveryLongCall(call =>
    {
        using var source = new CancellationTokenSource();
        var cancelled = Throws<OperationCanceledException>(() => call(new OnProgress(_ => source.Cancel()), source.Token));
        Equal(source.Token, cancelled.CancellationToken);
        Throws<OperationCanceledException>(() => call(null, source.Token));
    });

    public static void ACallbacksExceptionComesOutOfTheCall() => ForEveryLongCall(call =>
    {
        var thrown = new FormatException("from the callback");
        Expect(ReferenceEquals(thrown, Throws<FormatException>(() => call(new OnProgress(_ => throw thrown), default))));
    });

    public static void ACallbackMayEditTheSceneAndCollectGarbage()
    {
        using var scene = Storeys(2);
        Hit[] hits = scene.Raycast(Rays.ToArray(), progress: new OnProgress(_ =>
        {
            scene.Remove(new ElementKey(1));
            GC.Collect();
        }));
        Expect(hits.All(hit => hit.T == 1));
        Equal(2, Height(scene));
    }

    private static void ForEveryLongCall(Action<Action<IProgress<double>?, CancellationToken>> check)
    {
        using var mesh = Square(1);
        using var scene = Storeys(2);
        check((progress, token) => new TriangleMesh(new MeshGeometry(Scatter(9, 1)), default, progress, token));
        check((progress, token) => mesh.Rebuild(new MeshGeometry(SquareCorners(2), SquareIndices), null, progress, token));
        check((progress, token) => scene.Optimize(null, progress, token));
        check((progress, token) => scene.Raycast(Rays, default(QueryOptions), progress, token));
        check((progress, token) => scene.RaycastAny(Rays, default(QueryOptions), progress, token));
        check((progress, token) => scene.RaycastAll(Rays, default, progress, token));
        check((progress, token) => new MeshGeometry(Scatter(9, 1)).Raycast(Rays, default, progress, token));
        Equal((1.0, 1.0), (Height(mesh), Height(scene)));
    }
}
