using System.IO;
using System.Reflection;
using Plumbray;

internal static class SideBySideTests
{
#if NET8_0_OR_GREATER
    private const string Framework = "net8.0";
#else
    private const string Framework = "net48";
#endif

    private static readonly string Built = Path.Combine(Runner.Checkout, "target", "side-by-side");

    public static void TheAssemblyIsStrongNamed() => Equal(8, typeof(Scene).Assembly.GetName().GetPublicKeyToken()!.Length);

    public static void TwoVersionsOfTheAssemblyEachUseTheirOwnLibrary()
    {
        string folder = Folder("Assembly");
#if NET8_0_OR_GREATER
        // A context holds one assembly of a name, so here each add-in needs a context of its own.
        var context = new System.Runtime.Loader.AssemblyLoadContext("add-in");
        context.LoadFromAssemblyPath(Path.Combine(folder, "Plumbray.Net.dll"));
        RunsBesideTheHost(context.LoadFromAssemblyPath(Path.Combine(folder, "AssemblyAddIn.dll")), folder);
#else
        RunsBesideTheHost(Assembly.LoadFrom(Path.Combine(folder, "AssemblyAddIn.dll")), folder);
#endif
    }

    public static void TheSourceEditionNeedsNoHelpFromItsHost()
    {
        Assembly addIn = Assembly.LoadFrom(Path.Combine(Folder("Source"), "SourceAddIn.dll"));
        Sequence(["AddIn"], addIn.GetExportedTypes().Select(type => type.Name));

        // None of these refusals spoils the load that follows.
        var loadFrom = (Action<string>)addIn.GetType("AddIn")!.GetMethod("LoadFrom")!.CreateDelegate(typeof(Action<string>));
        Throws<DllNotFoundException>(() => loadFrom(Built), Path.Combine(Built, "libplumbray.so"));
        Throws<DllNotFoundException>(() => loadFrom(Path.Combine(Built, "incompatible")), "is Plumbray 255.0.0");
        RunsBesideTheHost(addIn, Folder("Source"));
        Throws<InvalidOperationException>(() => loadFrom(AppContext.BaseDirectory), "already loaded");
    }

    private static string Folder(string edition) => Path.Combine(Built, edition, "bin", "AddIn", $"release_{Framework}");

    private static void RunsBesideTheHost(Assembly addIn, string folder)
    {
        using var ours = new AddIn(3);
        Version now = PlumbrayLibrary.Version, other = new(now.Major, now.Minor, 255);
        using (var theirs = (IDisposable)Activator.CreateInstance(addIn.GetType("AddIn")!, 5.0)!)
            Equal($"5 by wrapper {other}, library {other} at {Path.Combine(folder, "libplumbray.so")}", theirs.ToString());
        Equal($"3 by wrapper {now}, library {now} at {Path.Combine(AppContext.BaseDirectory, "libplumbray.so")}", ours.ToString());
    }
}
