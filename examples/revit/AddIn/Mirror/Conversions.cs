using Autodesk.Revit.DB;

namespace Plumbray.Revit;

/// <summary>Between Revit's values and Plumbray's. Lengths stay in feet.</summary>
internal static class Conversions
{
    public static Vec3 ToVec3(this XYZ point) => new(point.X, point.Y, point.Z);

    public static XYZ ToXYZ(this Vec3 point) => new(point.X, point.Y, point.Z);

    public static AffineTransform ToAffine(this Transform transform) =>
        new(transform.BasisX.ToVec3(), transform.BasisY.ToVec3(), transform.BasisZ.ToVec3(), transform.Origin.ToVec3());
}
