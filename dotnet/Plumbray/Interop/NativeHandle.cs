using System;
using System.Runtime.InteropServices;

namespace Plumbray.Interop;

/// <summary>A handle of the library, with the function that destroys it (null for a borrowed one).</summary>
internal sealed unsafe class NativeHandle : SafeHandle
{
    private readonly delegate*<IntPtr, int> destroy;

    public NativeHandle(IntPtr value, delegate*<IntPtr, int> destroy) : base(IntPtr.Zero, ownsHandle: destroy != null)
    {
        this.destroy = destroy;
        SetHandle(value);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    protected override bool ReleaseHandle() => destroy(handle) == Native.PLUMB_OK;
}
