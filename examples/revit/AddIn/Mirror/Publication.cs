using System;

namespace Plumbray.Revit;

/// <summary>
/// Makes a write of several steps look like one. The writer never waits for a read, which runs again if a write
/// overlapped it.
/// </summary>
internal sealed class Publication
{
    private readonly object writing = new();

    // Odd while a write is under way.
    private volatile int generation;

    public void Write(Action write)
    {
        lock (writing)
        {
            generation++;
            try
            {
                write();
            }
            finally
            {
                generation++;
            }
        }
    }

    public T Read<T>(Func<T> read)
    {
        while (true)
        {
            int before = generation;
            if (before % 2 != 0)
            {
                lock (writing)
                    before = generation;
            }
            T result = read();
            if (generation == before)
                return result;
        }
    }
}
