using System.Reflection;

namespace Plumbray.Testing;

/// <summary>Runs each public method of each static class named *Tests, or those whose name holds an argument.</summary>
internal static class Runner
{
    /// <summary>The top of the checkout that this program was built in.</summary>
    public static string Checkout =>
        typeof(Runner).Assembly.GetCustomAttributes<AssemblyMetadataAttribute>().Single(entry => entry.Key == "Checkout").Value!;

    private static int Main(string[] words)
    {
        var tests =
            from type in typeof(Runner).Assembly.GetTypes()
            where type.Name.EndsWith("Tests", StringComparison.Ordinal)
            from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
            let name = $"{type.Name}.{method.Name}"
            where words.Length == 0 || words.Any(name.Contains)
            orderby name
            select (name, method);

        int passed = 0, failed = 0;
        foreach (var (name, method) in tests)
        {
            try
            {
                method.Invoke(null, null);
                passed++;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"{name} failed: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return failed == 0 && passed > 0 ? 0 : 1;
    }
}
