using System;
using System.Runtime.InteropServices;

namespace Plumbray.Interop;

/// <summary>The start of the caller's array or span, whatever its element type, for <c>fixed</c> to pin.</summary>
internal readonly unsafe ref struct HostMemory
{
#if NET8_0_OR_GREATER
    private readonly ref byte start;

    private HostMemory(ref byte start) => this.start = ref start;

    public static HostMemory Of<T>(T[] array) where T : unmanaged => Of(new ReadOnlySpan<T>(array));

    public static HostMemory Of<T>(ReadOnlySpan<T> span) where T : unmanaged => span.IsEmpty
        ? default
        : new HostMemory(ref System.Runtime.CompilerServices.Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(span)));

    public ref byte GetPinnableReference() => ref start;
#else
    private readonly byte[]? bytes;

    private HostMemory(Array array) => bytes = new AsBytes { Array = array }.Bytes;

    public static HostMemory Of<T>(T[] array) where T : unmanaged => array.Length == 0 ? default : new HostMemory(array);

    public ref byte GetPinnableReference() => ref bytes == null ? ref *(byte*)null : ref bytes[0];

    /// <summary><c>Unsafe.As</c> without its package. Every array of values has its first entry at the same offset.</summary>
    [StructLayout(LayoutKind.Explicit)]
    private struct AsBytes
    {
        [FieldOffset(0)] public Array Array;
        [FieldOffset(0)] public byte[] Bytes;
    }
#endif
}
