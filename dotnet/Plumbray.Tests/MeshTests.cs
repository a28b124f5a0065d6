namespace Plumbray.Tests;

internal static class MeshTests
{
    public static void EveryKindOfArrayGivesTheSameMesh()
    {
        double[] xyz = [0, 0, 2, 1, 0, 2, 1, 1, 2];
        float[] singles = [0, 0, 2, 1, 0, 2, 1, 1, 2];
        Vertex[] structs = [new(9, 0, 0, 2), new(9, 1, 0, 2), new(9, 1, 1, 2)];
        TriangleMesh[] meshes =
        [
            new(xyz),
            new(singles, new ushort[] { 0, 1, 2 }),
            new(VertexData.FromStructs(structs, NumberType.Float, byteOffset: 4), new uint[] { 0, 1, 2 }),
        ];
        foreach (TriangleMesh mesh in meshes)
        {
            TriangleInfo triangle = mesh.GetTriangle(0);
            Sequence(SquareCorners(2).Take(3).ToArray(), [triangle.A, triangle.B, triangle.C]);
            Equal(((0, 1, 2), -1), (triangle.Indices, triangle.Part));
            mesh.Dispose();
        }
    }

    public static void NoIndicesAreNotAnEmptyList()
    {
        using TriangleMesh none = new(Scatter(6, 1), null), empty = new(Scatter(6, 1), new int[0]), bare = new(new Vec3[0]);
        Sequence([2, 0, 0], new[] { none, empty, bare }.Select(mesh => mesh.GetInfo().TriangleCount));
    }

    public static void InfoDescribesTheMesh()
    {
        using var box = Box(new Vec3(1, 2, 3), new Vec3(4, 5, 6));
        TargetInfo info = box.GetInfo();
        Equal((8L, 12L, 0L, true, 1.0), (info.VertexCount, info.TriangleCount, info.InstanceCount, info.IsClosed, info.Wear));
        Equal((new Vec3(1, 2, 3), new Vec3(4, 5, 6)), (info.Bounds.Min, info.Bounds.Max));
    }

    public static void InfoCountsSolidsCavitiesAndSheets()
    {
        Vec3[] corners = [.. BoxCorners(Vec3.Zero, new(9, 9, 9)), .. BoxCorners(new(1, 1, 1), new(2, 2, 2)), .. BoxCorners(new(4, 4, 4), new(5, 5, 5))];
        int[] inwards = Enumerable.Reverse(BoxIndices).ToArray();
        using var block = new TriangleMesh(corners, [.. BoxIndices, .. inwards.Select(i => i + 8), .. inwards.Select(i => i + 16)]);
        using var scene = Storeys(3);
        scene.Add(block);
        TargetInfo info = scene.GetInfo();
        Equal((1L, 2L, 3L), (info.SolidCount, info.CavityCount, info.SheetCount));
    }

    public static void ShellsCanBeDeclared()
    {
        // A box with no top and no front.
        using var scoop = new TriangleMesh(BoxCorners(Vec3.Zero, new(1, 1, 1)), [.. BoxIndices.Take(6), .. BoxIndices.Skip(18)]);
        using var box = Box(Vec3.Zero, new(1, 1, 1));
        static (bool Holds, long Solids, bool IsRepaired) Found(TriangleMesh mesh) =>
            (mesh.SignedDistance(new Vec3(0.5, 0.5, 0.4)) < 0, mesh.GetInfo().SolidCount, mesh.GetInfo().IsRepaired);
        scoop.SetShells(ShellKind.Solid);
        box.SetShells(ShellKind.Sheet);
        Sequence([(true, 1L, true), (false, 0L, false)], [Found(scoop), Found(box)]);
        scoop.SetShells(ShellKind.Auto);
        box.SetShells(ShellKind.Auto);
        Sequence([(false, 0L, false), (true, 1L, false)], [Found(scoop), Found(box)]);
        Throws<PlumbrayException>(() => box.SetShells((ShellKind)3), "shells is 3");
    }

    public static void BadGeometryIsNamed()
    {
        Throws<InvalidGeometryException>(() => new TriangleMesh(SquareCorners(0), [0, 1, 40]), "vertex 40");
        Throws<InvalidGeometryException>(() => new TriangleMesh(SquareCorners(0), [0, 1, -1]));
        Throws<InvalidGeometryException>(() => Square(double.NaN));
        Throws<LimitExceededException>(() => Square(1e300));
        Throws<ArgumentException>(() => new TriangleMesh(SquareCorners(0), [0, 1]), "2 indices");
        Throws<ArgumentException>(() => new TriangleMesh(new double[8]), "8 numbers");
        Throws<ArgumentException>(() => VertexData.FromStructs(new Vertex[3], NumberType.Double), "16 bytes");
    }

    public static void ScenesFollowARefitAndARebuild()
    {
        using var mesh = Square(1);
        using var scene = new Scene();
        scene.Add(mesh);
        mesh.Refit(SquareCorners(2));
        Equal(2, Height(scene));
        Throws<PlumbrayException>(() => mesh.Refit(Scatter(3, 1)));
        mesh.Rebuild(new MeshGeometry(SquareCorners(3), new[] { 0, 1, 2 }));
        Equal((3.0, 1L), (Height(scene), scene.GetInfo().TriangleCount));
    }

    public static void ARebuildKeepsTheKindOfTree()
    {
        using var mesh = new TriangleMesh(new MeshGeometry(Scatter(3000, 1)), new BuildOptions { Tree = TreeKind.Octree, MaxLeafTriangles = 2 });
        long nodes = mesh.GetInfo().NodeCount;
        mesh.Rebuild();
        Equal(nodes, mesh.GetInfo().NodeCount);
        mesh.Rebuild(new BuildOptions());
        Expect(mesh.GetInfo().NodeCount != nodes);
    }

    public static void ADisposedMeshSaysSo()
    {
        var mesh = Square(1);
        mesh.Dispose();
        mesh.Dispose();
        Throws<ObjectDisposedException>(() => mesh.Raycast(Upward), nameof(TriangleMesh));
    }

    public static void TheCollectorDestroysAForgottenMesh()
    {
        using var scene = new Scene();
        InstanceId instance = default;
        // Mono scans stacks conservatively, so the mesh must be made on a stack that is gone.
        var thread = new System.Threading.Thread(() => instance = scene.Add(Square(1)));
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Throws<InvalidHandleException>(() => scene.GetInstance(instance).Mesh.GetInfo());
        Equal(1, Height(scene));
    }

    private readonly struct Vertex(int colour, float x, float y, float z)
    {
        public readonly int Colour = colour;
        public readonly float X = x, Y = y, Z = z;
    }
}
