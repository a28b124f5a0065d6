using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Plumbray.Interop;

/// <summary>
/// Progress and cancellation for one native call: put <see cref="Callback"/> and <see cref="UserData"/> in its
/// options, and pass its status through <see cref="Finish"/>. With neither in use, it allocates nothing.
/// </summary>
internal readonly unsafe struct ProgressScope : IDisposable
{
    // The field keeps the delegate alive for as long as native code may call its pointer.
    private static readonly plumb_progress_fn Entry = (data, fraction) =>
        ((Listener)GCHandle.FromIntPtr((IntPtr)data).Target!).Report(fraction) ? 0 : 1;
    private static readonly IntPtr EntryPointer = Marshal.GetFunctionPointerForDelegate(Entry);

    private readonly GCHandle listener;

    public ProgressScope(IProgress<double>? progress, CancellationToken cancellationToken)
    {
        cancellationToken.ThrowIfCancellationRequested();
        if (progress != null || cancellationToken.CanBeCanceled)
            listener = GCHandle.Alloc(new Listener(progress, cancellationToken));
    }

    public IntPtr Callback => listener.IsAllocated ? EntryPointer : IntPtr.Zero;

    public void* UserData => (void*)GCHandle.ToIntPtr(listener);

    /// <summary>Throws what the callback threw, or the cancellation; hands any other status back.</summary>
    public int Finish(int status)
    {
        if (status == Native.PLUMB_ERROR_CANCELLED && listener.IsAllocated)
            ((Listener)listener.Target!).ThrowCause();
        return status;
    }

    public void Dispose()
    {
        if (listener.IsAllocated)
            listener.Free();
    }

    private sealed class Listener(IProgress<double>? progress, CancellationToken cancellationToken)
    {
        private ExceptionDispatchInfo? failure;
        private double reached;

        /// <summary>Whether to go on. No exception may unwind through the library's frames.</summary>
        public bool Report(double fraction)
        {
            try
            {
                // A call that is repeated with a larger buffer must not make a progress bar run backwards.
                reached = Math.Max(reached, fraction);
                progress?.Report(reached);
                return !cancellationToken.IsCancellationRequested;
            }
            catch (Exception exception)
            {
                failure = ExceptionDispatchInfo.Capture(exception);
                return false;
            }
        }

        public void ThrowCause()
        {
            failure?.Throw();
            throw new OperationCanceledException(cancellationToken);
        }
    }
}
