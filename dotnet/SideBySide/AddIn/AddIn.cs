using System;
using Plumbray;

/// <summary>Keeps a ceiling at a height, and tells which Plumbray measures it.</summary>
public sealed class AddIn(double height) : IDisposable
{
    private readonly TriangleMesh ceiling = new(new Vec3[] { new(0, 0, height), new(4, 0, height), new(0, 4, height) });

    public static void LoadFrom(string folder) => PlumbrayLibrary.LoadFrom(folder);

    public override string ToString() =>
        $"{ceiling.Raycast(new Ray(new Vec3(1, 1, 0), Vec3.UnitZ))?.T} by wrapper {typeof(Scene).Assembly.GetName().Version!.ToString(3)}, "
        + $"library {PlumbrayLibrary.Version} at {PlumbrayLibrary.FilePath}";

    public void Dispose() => ceiling.Dispose();
}
