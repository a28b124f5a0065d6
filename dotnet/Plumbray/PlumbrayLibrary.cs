using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Plumbray.Interop;

namespace Plumbray;

/// <summary>
/// The native library. It loads on first use from the folder of the assembly that holds this class, by full
/// path, so that each add-in in a process gets its own copy.
/// </summary>
public static unsafe class PlumbrayLibrary
{
    private static readonly object Gate = new();
    private static IntPtr module;
    private static string loadedPath = "";

    /// <summary>The full path of the library in use.</summary>
    public static string FilePath
    {
        get
        {
            Module();
            return loadedPath;
        }
    }

    /// <summary>The version of the library in use.</summary>
    public static Version Version => Unpack(Native.plumb_version());

    /// <summary>
    /// Loads the library from a folder of your choice. Call it before anything else, and only where the
    /// assembly has no folder of its own: a host may load it from memory, or from a temporary copy.
    /// </summary>
    /// <exception cref="DllNotFoundException">The folder has no library that this wrapper can use.</exception>
    /// <exception cref="InvalidOperationException">Another copy is already in use.</exception>
    public static void LoadFrom(string folder)
    {
        string path = Locate(Path.GetFullPath(folder));
        lock (Gate)
        {
            if (module == IntPtr.Zero)
                Load(path);
            else if (path != loadedPath)
                throw new InvalidOperationException($"Plumbray is already loaded from {loadedPath}.");
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal static IntPtr Bind(ref IntPtr address, string name) =>
        address != IntPtr.Zero ? address : address = SharedLibrary.Export(Module(), name);

    private static IntPtr Module()
    {
        lock (Gate)
        {
            if (module == IntPtr.Zero)
                Load(Locate(OwnFolder()));
            return module;
        }
    }

    [System.Diagnostics.CodeAnalysis.SuppressMessage("SingleFile", "IL3000", Justification = "An empty location is handled.")]
    private static string OwnFolder()
    {
        // An assembly inside a single-file program has no location.
        string location = typeof(PlumbrayLibrary).Assembly.Location;
        return location.Length == 0 ? AppContext.BaseDirectory : Path.GetDirectoryName(location)!;
    }

    private static string Locate(string folder)
    {
        var (system, file) =
            RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? ("win", "plumbray.dll") :
            RuntimeInformation.IsOSPlatform(OSPlatform.OSX) ? ("osx", "libplumbray.dylib") :
            ("linux", "libplumbray.so");
        string runtime = $"{system}-{RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant()}";
        string[] paths = [Path.Combine(folder, file), Path.Combine(folder, "runtimes", runtime, "native", file)];
        return paths.FirstOrDefault(File.Exists) ?? throw new DllNotFoundException(
            $"Plumbray's native library is at neither {paths[0]} nor {paths[1]}. " +
            "Ship it with your assembly, or call PlumbrayLibrary.LoadFrom first.");
    }

    private static void Load(string path)
    {
        if (!Environment.Is64BitProcess)
            throw new PlatformNotSupportedException("Plumbray needs a 64-bit process: set PlatformTarget to x64.");
        IntPtr candidate = SharedLibrary.Open(path);
        var version = (delegate* unmanaged[Cdecl]<uint>)SharedLibrary.Export(candidate, nameof(Native.plumb_version));
        Version found = Unpack(version()), needed = new(Native.DeclaredVersion.Split('-')[0]);
        bool sameSeries = found.Major == needed.Major && (needed.Major > 0 || found.Minor == needed.Minor);
        if (!sameSeries || found < needed)
            throw new DllNotFoundException($"{path} is Plumbray {found}, but this wrapper needs {needed}.");
        (module, loadedPath) = (candidate, path);
    }

    private static Version Unpack(uint version) => new((int)(version >> 16), (byte)(version >> 8), (byte)version);
}
