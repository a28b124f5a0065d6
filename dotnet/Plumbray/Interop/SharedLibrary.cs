using System;
using System.Runtime.InteropServices;

namespace Plumbray.Interop;

/// <summary>The system's loader, which .NET Framework has no class for.</summary>
internal static class SharedLibrary
{
#if NET8_0_OR_GREATER
    public static IntPtr Open(string path) => NativeLibrary.Load(path);

    public static IntPtr Export(IntPtr module, string name) => NativeLibrary.GetExport(module, name);
#else
    private const uint LoadWithAlteredSearchPath = 8;
    private const int ResolveNow = 2;

    private static bool IsWindows => RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

    public static IntPtr Open(string path)
    {
        // Binding dlerror resets the error, so that has to happen before dlopen sets it.
        if (!IsWindows)
            dlerror();
        IntPtr module = IsWindows ? LoadLibraryExW(path, IntPtr.Zero, LoadWithAlteredSearchPath) : dlopen(path, ResolveNow);
        if (module != IntPtr.Zero)
            return module;
        string? cause = IsWindows ? new System.ComponentModel.Win32Exception().Message : Marshal.PtrToStringAnsi(dlerror());
        throw new DllNotFoundException($"Cannot load {path}: {cause}");
    }

    public static IntPtr Export(IntPtr module, string name)
    {
        IntPtr address = IsWindows ? GetProcAddress(module, name) : dlsym(module, name);
        return address != IntPtr.Zero ? address : throw new EntryPointNotFoundException($"The native library has no {name}.");
    }

    [DllImport("kernel32.dll", CharSet = CharSet.Unicode, ExactSpelling = true, SetLastError = true)]
    private static extern IntPtr LoadLibraryExW(string path, IntPtr reserved, uint flags);

    [DllImport("kernel32.dll", CharSet = CharSet.Ansi, ExactSpelling = true)]
    private static extern IntPtr GetProcAddress(IntPtr module, string name);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlopen(string path, int flags);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlsym(IntPtr module, string name);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlerror();
#endif
}
