using System.IO;
using System.Text;

namespace Plumbray.Tests;

internal static class FileTests
{
    private const string Roof = "v 0 0 2\nv 1 0 2\nv 1 1 2\nv 0 1 2\nvt 0 0\nvt 4 0\nvt 4 8\nvt 0 8\nf 1/1 2/2 3/3 4/4\n";

    public static void AFileGivesNamesUVsAndArrays()
    {
        string name = "Süd" + new string('月', 40), path = Path.Combine(Path.GetTempPath(), $"{Guid.NewGuid()} Gebäude.obj");
        File.WriteAllText(path, $"o {name}\n{Roof}", Encoding.Unicode);
        using var mesh = TriangleMesh.Load(path);
        File.Delete(path);

        Hit hit = mesh.Raycast(new Ray(new Vec3(0.75, 0.25, 0), new Vec3(0, 0, 1)))!.Value;
        Equal(name, mesh.GetPartName(hit.Part));
        Equal(new Vec3(3, 2, 0), mesh.Interpolate(hit, LoadedValues.UV));
        Expect(double.IsNaN(mesh.Interpolate(new[] { hit }, LoadedValues.Normal)[0].X));

        var (positions, indices, parts) = mesh.GetArrays();
        Equal((4, new Vec3(1, 1, 2)), (positions.Length, positions[2]));
        Sequence([0, 1, 2, 0, 2, 3], indices);
        Sequence([new MeshPart(0, 2, 0)], parts);
    }

    public static void ContentsAreReadFromMemory()
    {
        using TriangleMesh roof = TriangleMesh.Load(Encoding.UTF8.GetBytes(Roof)), empty = TriangleMesh.Load(new byte[84]);
        Equal((6, 0), (roof.GetArrays().Indices.Length, empty.GetArrays().Indices.Length));
    }

    public static void BadFilesAreNamed()
    {
        Equal(PlumbrayError.IO, Throws<PlumbrayException>(() => TriangleMesh.Load("nowhere.stl"), "nowhere.stl").Error);
        byte[] commas = Encoding.UTF8.GetBytes("v 1,5 2 3");
        Equal(PlumbrayError.Format, Throws<PlumbrayException>(() => TriangleMesh.Load(commas), "decimal comma").Error);
        Throws<ArgumentException>(() => TriangleMesh.Load("a\0b"), "zero");
    }
}
