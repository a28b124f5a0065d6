using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>What a mesh's shells are, for the queries that need an inside.</summary>
public enum ShellKind
{
    /// <summary>The library tells solids from sheets by their openings.</summary>
    Auto = (int)PLUMB_SHELLS_AUTO,
    /// <summary>Every shell is closed across its openings, however large, unless it is flat.</summary>
    Solid = (int)PLUMB_SHELLS_SOLID,
    /// <summary>No shell has an inside, not even a closed one.</summary>
    Sheet = (int)PLUMB_SHELLS_SHEET,
}
