using System;
using System.Collections.Generic;
using System.Linq;

namespace Plumbray;

/// <summary>Reads the host's triangles. A <see cref="MeshCache{TKey}"/> calls it only when it needs them.</summary>
public delegate MeshGeometry GeometryReader();

/// <summary>
/// One mesh for each of the host's geometries, kept up to date by a version number. A key keeps the same mesh through
/// every update, so scenes that place it follow along. The cache owns its meshes, and any thread may use it.
/// </summary>
/// <typeparam name="TKey">The host's name for a geometry.</typeparam>
public sealed class MeshCache<TKey> : IDisposable where TKey : notnull
{
    private readonly Dictionary<TKey, Entry> entries;
    private readonly BuildOptions options;
    private bool disposed;

    /// <summary>Makes an empty cache.</summary>
    public MeshCache(BuildOptions options = default, IEqualityComparer<TKey>? comparer = null)
    {
        this.options = options;
        entries = new Dictionary<TKey, Entry>(comparer);
    }

    /// <summary>The number of meshes held.</summary>
    public int Count
    {
        get
        {
            lock (entries)
                return entries.Values.Count(entry => entry.Mesh != null);
        }
    }

    /// <summary>
    /// The mesh for this version of a geometry. It is built on first use. For another version it is refitted if only
    /// positions changed, and rebuilt if triangles or parts did. If that fails, the cache stays as it was.
    /// </summary>
    public TriangleMesh Get(TKey key, long version, GeometryReader read)
    {
        Interop.Errors.NotNull(read, nameof(read));
        while (true)
        {
            Entry entry = Find(key);
            lock (entry)
            {
                if (!entry.Removed)
                    return entry.IsAt(version) ? entry.Mesh! : entry.Update(version, read(), options, mayRefit: true);
            }
        }
    }

    /// <summary>Builds a fresh tree now, whatever the cache holds: ahead of first use, or after many refits.</summary>
    public TriangleMesh Build(TKey key, long version, MeshGeometry geometry)
    {
        while (true)
        {
            Entry entry = Find(key);
            lock (entry)
            {
                if (!entry.Removed)
                    return entry.Update(version, geometry, options, mayRefit: false);
            }
        }
    }

    /// <summary>Whether <see cref="Get"/> would answer without reading the geometry.</summary>
    public bool Has(TKey key, long version)
    {
        lock (entries)
            return entries.TryGetValue(key, out Entry? entry) && entry.IsAt(version);
    }

    /// <summary>Makes the next <see cref="Get"/> read the geometry again, whatever its version.</summary>
    /// <returns>Whether the cache knows the key.</returns>
    public bool Invalidate(TKey key)
    {
        Entry? entry;
        lock (entries)
            entries.TryGetValue(key, out entry);
        return entry != null && entry.Invalidate();
    }

    /// <summary>Forgets a geometry and disposes its mesh. Scenes that place the mesh keep its triangles.</summary>
    /// <returns>Whether the cache knew the key.</returns>
    public bool Remove(TKey key)
    {
        Entry? entry;
        lock (entries)
        {
            if (!entries.TryGetValue(key, out entry))
                return false;
            entries.Remove(key);
        }
        return entry.Release();
    }

    /// <summary>Disposes every mesh.</summary>
    public void Dispose()
    {
        Entry[] all;
        lock (entries)
        {
            (all, disposed) = (entries.Values.ToArray(), true);
            entries.Clear();
        }
        foreach (Entry entry in all)
            entry.Release();
    }

    private Entry Find(TKey key)
    {
        lock (entries)
        {
            if (disposed)
                throw new ObjectDisposedException(nameof(MeshCache<TKey>));
            if (!entries.TryGetValue(key, out Entry? entry))
                entries.Add(key, entry = new Entry());
            return entry;
        }
    }

    /// <summary>Each has its own lock, so that one long build holds up no other key.</summary>
    private sealed class Entry
    {
        private long version;
        private volatile bool current;
        private int vertexCount;
        private uint[] indices = [];
        private MeshPart[] parts = [];

        public TriangleMesh? Mesh { get; private set; }

        public bool Removed { get; private set; }

        public bool IsAt(long wanted) => current && version == wanted;

        public TriangleMesh Update(long newVersion, MeshGeometry geometry, BuildOptions options, bool mayRefit)
        {
            int newVertexCount = geometry.Positions.Count;
            uint[] newIndices = geometry.Indices.ToArray(newVertexCount);
            MeshPart[] newParts = geometry.Parts?.ToArray() ?? [];
            if (Mesh == null)
                Mesh = new TriangleMesh(geometry, options);
            else if (mayRefit && newVertexCount == vertexCount && newIndices.SequenceEqual(indices) && newParts.SequenceEqual(parts))
                Mesh.Refit(geometry.Positions);
            else
                Mesh.Rebuild(geometry, options);
            (vertexCount, indices, parts, version, current) = (newVertexCount, newIndices, newParts, newVersion, true);
            return Mesh;
        }

        public bool Invalidate()
        {
            lock (this)
            {
                current = false;
                return Mesh != null;
            }
        }

        public bool Release()
        {
            lock (this)
            {
                Removed = true;
                Mesh?.Dispose();
                return Mesh != null;
            }
        }
    }
}
