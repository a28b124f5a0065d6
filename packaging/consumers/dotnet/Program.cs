// A .NET program that uses the package. It succeeds only if the answer is right.
using Plumbray;

using var ceiling = new TriangleMesh(new Vec3[] { new(0, 0, 3), new(4, 0, 3), new(0, 4, 3) });
return ceiling.Raycast(new Ray(new Vec3(1, 1, 0), new Vec3(0, 0, 1)))?.T == 3 ? 0 : 1;
