using System;
using System.Threading.Tasks;
using Autodesk.Revit.UI;

namespace Plumbray.Revit;

/// <summary>Runs a sync on Revit's main thread for any other thread. Requests that wait together share one run.</summary>
internal sealed class SyncEvent : IExternalEventHandler, IDisposable
{
    private readonly object gate = new();
    private readonly Action sync;
    private readonly ExternalEvent externalEvent;
    private TaskCompletionSource<bool>? waiting;
    private bool disposed;

    public SyncEvent(Action sync)
    {
        this.sync = sync;
        externalEvent = ExternalEvent.Create(this);
    }

    public Task Request()
    {
        lock (gate)
        {
            if (disposed)
                throw new ObjectDisposedException(nameof(DocumentMirror));
            if (externalEvent.Raise() is not (ExternalEventRequest.Accepted or ExternalEventRequest.Pending))
                return Task.FromException(new InvalidOperationException("Revit did not accept the request to sync."));

            // Code that awaits the task must not run inside Revit's event.
            waiting ??= new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            return waiting.Task;
        }
    }

    public void Execute(UIApplication app)
    {
        // Revit may drop a request that is raised while this runs, hence the loop.
        while (TakeWaiting() is { } request)
        {
            try
            {
                sync();
                request.SetResult(true);
            }
            catch (Exception exception)
            {
                request.SetException(exception);
            }
        }
    }

    public string GetName() => "Plumbray sync";

    public void Dispose()
    {
        lock (gate)
            disposed = true;
        TakeWaiting()?.SetCanceled();
        externalEvent.Dispose();
    }

    private TaskCompletionSource<bool>? TakeWaiting()
    {
        lock (gate)
        {
            var taken = waiting;
            waiting = null;
            return taken;
        }
    }
}
