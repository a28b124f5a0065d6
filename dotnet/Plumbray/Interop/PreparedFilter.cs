using System;
using System.Runtime.InteropServices;
using static Plumbray.Interop.Native;

namespace Plumbray.Interop;

/// <summary>A <c>plumb_filter</c> in native memory, which owns the prepared filter and the list that it points at.</summary>
internal sealed unsafe class PreparedFilter : SafeHandle
{
    /// <param name="categories">A list to index, and whether it is kept or left out.</param>
    /// <param name="elements">The same for elements.</param>
    /// <param name="alsoOnly">Elements that an instance must be among as well, or null.</param>
    public PreparedFilter((long[] List, bool Only) categories, (ElementKey[] List, bool Only) elements, ElementKey[]? alsoOnly)
        : base(IntPtr.Zero, ownsHandle: true)
    {
        int count = alsoOnly?.Length ?? 0;
        SetHandle(Marshal.AllocHGlobal((nint)sizeof(plumb_filter) + (nint)count * sizeof(plumb_element)));
        var list = (plumb_element*)(Pointer + 1);
        for (int i = 0; i < count; i++)
            list[i] = alsoOnly![i].Raw;
        *Pointer = new plumb_filter
        {
            struct_size = (uint)sizeof(plumb_filter),
            flags = alsoOnly == null ? 0 : PLUMB_FILTER_ONLY_ELEMENTS,
            elements = count == 0 ? null : list,
            element_count = (nuint)count,
        };

        fixed (long* categoryList = categories.List)
        fixed (ElementKey* elementList = elements.List)
        {
            var lists = new plumb_filter
            {
                struct_size = (uint)sizeof(plumb_filter),
                flags = (categories.Only ? PLUMB_FILTER_ONLY_CATEGORIES : 0) | (elements.Only ? PLUMB_FILTER_ONLY_ELEMENTS : 0),
                categories = categoryList,
                category_count = (nuint)categories.List.Length,
                elements = (plumb_element*)elementList,
                element_count = (nuint)elements.List.Length,
            };
            Errors.Check(plumb_filter_prepare(&lists, &Pointer->prepared));
        }
    }

    public plumb_filter* Pointer => (plumb_filter*)handle;

    public override bool IsInvalid => handle == IntPtr.Zero;

    protected override bool ReleaseHandle()
    {
        if (Pointer->prepared != IntPtr.Zero)
            plumb_filter_destroy(Pointer->prepared);
        Marshal.FreeHGlobal(handle);
        return true;
    }
}
