using System;
using Plumbray.Interop;
using static Plumbray.Interop.Native;

namespace Plumbray;

/// <summary>Why the library refused a call.</summary>
public enum PlumbrayError
{
    /// <summary>A pointer that the call needs is null.</summary>
    NullPointer = PLUMB_ERROR_NULL_POINTER,
    /// <summary>See <see cref="InvalidHandleException"/>.</summary>
    InvalidHandle = PLUMB_ERROR_INVALID_HANDLE,
    /// <summary>An argument is out of range, or does not fit the others.</summary>
    InvalidArgument = PLUMB_ERROR_INVALID_ARGUMENT,
    /// <summary>See <see cref="InvalidGeometryException"/>.</summary>
    InvalidGeometry = PLUMB_ERROR_INVALID_GEOMETRY,
    /// <summary>See <see cref="InvalidQueryException"/>.</summary>
    InvalidQuery = PLUMB_ERROR_INVALID_QUERY,
    /// <summary>The results do not fit the buffer.</summary>
    BufferTooSmall = PLUMB_ERROR_BUFFER_TOO_SMALL,
    /// <summary>See <see cref="LimitExceededException"/>.</summary>
    LimitExceeded = PLUMB_ERROR_LIMIT_EXCEEDED,
    /// <summary>The library could not get the memory that it needs.</summary>
    OutOfMemory = PLUMB_ERROR_OUT_OF_MEMORY,
    /// <summary>A file cannot be read.</summary>
    IO = PLUMB_ERROR_IO,
    /// <summary>A file's content is not what its format allows.</summary>
    Format = PLUMB_ERROR_FORMAT,
    /// <summary>A bug in Plumbray.</summary>
    Internal = PLUMB_ERROR_INTERNAL,
}

/// <summary>The library refused a call, which changed nothing. The message names the cause.</summary>
public class PlumbrayException : Exception
{
    internal PlumbrayException(PlumbrayError error, string message) : base(message) => Error = error;

    /// <summary>The kind of failure.</summary>
    public PlumbrayError Error { get; }

    /// <summary>The C API's name for <see cref="Error"/>, for logs.</summary>
    public string StatusName => Errors.Name((int)Error);
}

/// <summary>An instance was removed or belongs to another scene, or an object was disposed during the call.</summary>
public sealed class InvalidHandleException : PlumbrayException
{
    internal InvalidHandleException(string message) : base(PlumbrayError.InvalidHandle, message) { }
}

/// <summary>An index is past the vertices, a coordinate is not finite, or a transform is singular.</summary>
public sealed class InvalidGeometryException : PlumbrayException
{
    internal InvalidGeometryException(string message) : base(PlumbrayError.InvalidGeometry, message) { }
}

/// <summary>
/// A query has a NaN, a zero direction or an empty range. The rest of its batch was answered, in the buffer that
/// you passed. <see cref="QueryOptions.MarkInvalid"/> turns this exception off.
/// </summary>
public sealed class InvalidQueryException : PlumbrayException
{
    internal InvalidQueryException(string message) : base(PlumbrayError.InvalidQuery, message) { }
}

/// <summary>A coordinate or a count is past the library's stated limits.</summary>
public sealed class LimitExceededException : PlumbrayException
{
    internal LimitExceededException(string message) : base(PlumbrayError.LimitExceeded, message) { }
}
