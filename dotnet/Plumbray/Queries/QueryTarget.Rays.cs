using System;
using System.Runtime.CompilerServices;
using System.Threading;
using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

public abstract unsafe partial class QueryTarget
{
    /// <summary>The ray's first hit, or null. It allocates nothing.</summary>
    /// <exception cref="InvalidQueryException">The ray has a NaN, a zero direction or an empty range.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Hit? Raycast(Ray ray) => TryRaycast(ray, out Hit hit) ? hit : null;

    /// <summary>Whether the ray hits, and if so its first hit. It copies neither, so it is the quickest form for a loop.</summary>
    /// <exception cref="InvalidQueryException">The ray has a NaN, a zero direction or an empty range.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryRaycast(in Ray ray, out Hit hit)
    {
        fixed (Ray* input = &ray)
        fixed (Hit* output = &hit)
            Check(plumb_raycast(Pointer, (plumb_ray*)input, 1, null, (plumb_hit*)output));
        return hit.Found;
    }

    /// <inheritdoc cref="Raycast(Ray)"/>
    public Hit? Raycast(Ray ray, QueryOptions options)
    {
        Hit hit;
        plumb_element ignored;
        var native = options.ToNative(&ignored);
        Check(options.Finish(plumb_raycast(Pointer, &ray.Raw, 1, &native, &hit.Raw)));
        return hit.Found ? hit : null;
    }

    /// <summary>The first hit of each ray, found on all cores. A ray that misses gets a hit that is not <see cref="Hit.Found"/>.</summary>
    /// <exception cref="InvalidQueryException">A ray is bad.</exception>
    /// <exception cref="OperationCanceledException">The token was cancelled.</exception>
    public Hit[] Raycast(
        Ray[] rays, QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        var hits = new Hit[NotNull(rays, nameof(rays)).Length];
        Raycast(rays, hits, options, progress, cancellationToken);
        return hits;
    }

    /// <summary>Writes the first hit of each ray into a buffer that you can reuse.</summary>
    /// <exception cref="InvalidQueryException">A ray is bad. The others were answered.</exception>
    /// <exception cref="OperationCanceledException">The token was cancelled.</exception>
    public void Raycast(
        Ray[] rays, Hit[] hits,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        fixed (Ray* input = NotNull(rays, nameof(rays)))
        fixed (Hit* output = NotNull(hits, nameof(hits)))
            Raycast(input, rays.Length, output, hits.Length, options, progress, cancellationToken);
    }

    /// <summary>Whether the ray hits anything, which is quicker to find than the first hit. It allocates nothing.</summary>
    /// <exception cref="InvalidQueryException">The ray is bad.</exception>
    public bool RaycastAny(Ray ray, QueryOptions options = default)
    {
        byte answer;
        plumb_element ignored;
        var native = options.ToNative(&ignored);
        Check(options.Finish(plumb_raycast_any(Pointer, &ray.Raw, 1, &native, &answer)));
        return answer == PLUMB_ANSWER_YES;
    }

    /// <summary>Whether each ray hits anything, found on all cores.</summary>
    public Answer[] RaycastAny(
        Ray[] rays, QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        var answers = new Answer[NotNull(rays, nameof(rays)).Length];
        RaycastAny(rays, answers, options, progress, cancellationToken);
        return answers;
    }

    /// <summary>Writes whether each ray hits anything into a buffer that you can reuse.</summary>
    public void RaycastAny(
        Ray[] rays, Answer[] answers,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        fixed (Ray* input = NotNull(rays, nameof(rays)))
        fixed (Answer* output = NotNull(answers, nameof(answers)))
            RaycastAny(input, rays.Length, output, answers.Length, options, progress, cancellationToken);
    }

    /// <summary>Every hit of the ray, nearest first. A shared edge or corner counts once.</summary>
    /// <exception cref="InvalidQueryException">The ray is bad.</exception>
    public Hit[] RaycastAll(Ray ray, QueryOptions options = default) => RaycastAll(&ray, 1, options, null, default).ToArray();

    /// <summary>Every hit of each ray, nearest first, found on all cores.</summary>
    public ResultLists<Hit> RaycastAll(
        Ray[] rays, QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        fixed (Ray* input = NotNull(rays, nameof(rays)))
            return RaycastAll(input, rays.Length, options, progress, cancellationToken);
    }

#if NET8_0_OR_GREATER
    /// <summary>Writes the first hit of each ray into a buffer that you can reuse.</summary>
    public void Raycast(
        ReadOnlySpan<Ray> rays, Span<Hit> hits,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        fixed (Ray* input = rays)
        fixed (Hit* output = hits)
            Raycast(input, rays.Length, output, hits.Length, options, progress, cancellationToken);
    }

    /// <summary>Writes whether each ray hits anything into a buffer that you can reuse.</summary>
    public void RaycastAny(
        ReadOnlySpan<Ray> rays, Span<Answer> answers,
        QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        fixed (Ray* input = rays)
        fixed (Answer* output = answers)
            RaycastAny(input, rays.Length, output, answers.Length, options, progress, cancellationToken);
    }

    /// <summary>Every hit of each ray, nearest first, found on all cores.</summary>
    public ResultLists<Hit> RaycastAll(
        ReadOnlySpan<Ray> rays, QueryOptions options = default, IProgress<double>? progress = null, CancellationToken cancellationToken = default)
    {
        fixed (Ray* input = rays)
            return RaycastAll(input, rays.Length, options, progress, cancellationToken);
    }
#endif

    private void Raycast(Ray* rays, int count, Hit* hits, int room, in QueryOptions options, IProgress<double>? progress, CancellationToken token)
    {
        RequireRoom(room, count, nameof(hits));
        using var scope = new QueryScope(options, count, progress, token);
        var native = scope.Options;
        Check(scope.Finish(plumb_raycast(Pointer, (plumb_ray*)rays, (nuint)count, &native, (plumb_hit*)hits)));
    }

    private void RaycastAny(Ray* rays, int count, Answer* answers, int room, in QueryOptions options, IProgress<double>? progress, CancellationToken token)
    {
        RequireRoom(room, count, nameof(answers));
        using var scope = new QueryScope(options, count, progress, token);
        var native = scope.Options;
        Check(scope.Finish(plumb_raycast_any(Pointer, (plumb_ray*)rays, (nuint)count, &native, (byte*)answers)));
    }

    private ResultLists<Hit> RaycastAll(Ray* rays, int count, in QueryOptions options, IProgress<double>? progress, CancellationToken token) =>
        ListEach<Hit>(count, options, progress, token, (native, hits, capacity, offsets) =>
            plumb_raycast_all(Pointer, (plumb_ray*)rays, (nuint)count, native, (plumb_hit*)hits, capacity, offsets));

    private ResultLists<T> ListEach<T>(int count, in QueryOptions options, IProgress<double>? progress, CancellationToken token, ListQuery query)
        where T : unmanaged
    {
        using var scope = new QueryScope(options, count, progress, token);
        var lists = new ResultLists<T>(scope, count, query);
        GC.KeepAlive(this);
        return lists;
    }
}
