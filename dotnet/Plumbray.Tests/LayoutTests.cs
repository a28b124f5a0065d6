using System.Diagnostics;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Plumbray.Tests;

internal static class LayoutTests
{
    private const BindingFlags AllFields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    private static readonly Assembly Wrapper = typeof(Scene).Assembly;

    /// <summary>The C compiler is the judge, as it is for Rust in xtask/tests/layout.</summary>
    public static void EveryStructHasTheHeadersSizeAndOffsets()
    {
        string header = Path.Combine(Runner.Checkout, "include", "plumbray.h");
        var structs = Regex.Matches(File.ReadAllText(header), @"typedef struct (\w+) \{").Cast<Match>().Select(match => match.Groups[1].Value);
        Expect(structs.Contains("plumb_hit"), "the header was misread");

        var start = new ProcessStartInfo("cc", $"-fsyntax-only -include stddef.h -include \"{header}\" -x c -")
        {
            RedirectStandardInput = true,
            UseShellExecute = false,
        };
        using Process compiler = Process.Start(start)!;
        foreach (string claim in structs.SelectMany(Claims))
            compiler.StandardInput.WriteLine($"_Static_assert({claim}, \"C# has {claim}\");");
        compiler.StandardInput.Close();
        compiler.WaitForExit();
        Equal(0, compiler.ExitCode);
    }

    /// <summary>Arrays of them are handed to the library as they lie.</summary>
    public static void PublicStructsAreTheSizeOfTheRawOnesThatTheyHold()
    {
        var holders = Wrapper.GetExportedTypes().Where(type => type.IsValueType && type.GetField("Raw", AllFields) != null).ToArray();
        Expect(holders.Contains(typeof(Hit)));
        foreach (Type type in holders)
            Expect(Marshal.SizeOf(type) == Marshal.SizeOf(type.GetField("Raw", AllFields)!.FieldType), $"{type} has more than Raw");
    }

    private static IEnumerable<string> Claims(string name)
    {
        Type type = Wrapper.GetType($"Plumbray.Interop.{name}", throwOnError: true)!;
        yield return $"sizeof({name}) == {Marshal.SizeOf(type)}";
        foreach (FieldInfo field in type.GetFields())
            yield return $"offsetof({name}, {Regex.Replace(field.Name, @"_(\d+)$", "[$1]")}) == {Marshal.OffsetOf(type, field.Name)}";
    }
}
