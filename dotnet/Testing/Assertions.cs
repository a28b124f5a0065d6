using System.Globalization;
using System.IO;
using System.Runtime.CompilerServices;

namespace Plumbray.Testing;

internal static class Assertions
{
    public static void Expect(bool holds, string what = "", [CallerLineNumber] int line = 0)
    {
        if (!holds)
            throw new Exception($"line {line}: {(what == "" ? "the condition is false" : what)}");
    }

    public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
        Expect(EqualityComparer<T>.Default.Equals(expected, actual), $"expected {expected}, got {actual}", line);

    public static void Near(double expected, double actual, double tolerance = 1e-12, [CallerLineNumber] int line = 0) =>
        Expect(Math.Abs(expected - actual) <= tolerance, $"expected {expected:R}, got {actual:R}", line);

    public static void Sequence<T>(T[] expected, IEnumerable<T> actual, [CallerLineNumber] int line = 0)
    {
        T[] found = actual.ToArray();
        Expect(expected.SequenceEqual(found), $"expected [{string.Join(", ", expected)}], got [{string.Join(", ", found)}]", line);
    }

    /// <summary>The program must run to its end, and print these lines if any are given.</summary>
    public static void Prints(string[] lines, Action program)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        TextWriter console = Console.Out, printed = new StringWriter();
        Console.SetOut(printed);
        try
        {
            program();
        }
        finally
        {
            Console.SetOut(console);
        }
        if (lines.Length > 0)
            Sequence(lines, printed.ToString()!.TrimEnd().Split([Environment.NewLine], StringSplitOptions.None));
    }

    /// <summary>The action must throw a <typeparamref name="T"/> whose message holds the words.</summary>
    public static T Throws<T>(Action action, string words = "", [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            Expect(exception.Message.Contains(words), $"the message is \"{exception.Message}\"", line);
            return exception;
        }
        throw new Exception($"line {line}: no {typeof(T).Name} was thrown");
    }
}
