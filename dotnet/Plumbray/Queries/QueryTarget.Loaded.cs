using Plumbray.Interop;
using static Plumbray.Interop.Errors;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Values that an OBJ file gives to the corners of its faces.</summary>
public enum LoadedValues
{
    /// <summary>In the mesh's own coordinates. The blend is not scaled back to unit length.</summary>
    Normal = (int)PLUMB_LOADED_NORMAL,
    /// <summary>u, v and w, with 0 for those that the file leaves out.</summary>
    UV = (int)PLUMB_LOADED_UV,
    /// <summary>Red, green and blue, on the file's own scale.</summary>
    Color = (int)PLUMB_LOADED_COLOR,
}

public abstract unsafe partial class QueryTarget
{
    /// <summary>Blends values from a mesh's file at a hit; NaN if its triangle has none.</summary>
    public Vec3 Interpolate(Hit hit, LoadedValues which)
    {
        Vec3 value;
        Check(plumb_interpolate_loaded(Pointer, (plumb_hit*)&hit, 1, (uint)which, (plumb_vec3*)&value));
        return value;
    }

    /// <summary>Blends values from the meshes' files at each hit; zeros for a miss, and NaN for a triangle that has none.</summary>
    public Vec3[] Interpolate(Hit[] hits, LoadedValues which)
    {
        var values = new Vec3[NotNull(hits, nameof(hits)).Length];
        fixed (Hit* input = hits)
        fixed (Vec3* output = values)
            Check(plumb_interpolate_loaded(Pointer, (plumb_hit*)input, (nuint)hits.Length, (uint)which, (plumb_vec3*)output));
        return values;
    }
}
