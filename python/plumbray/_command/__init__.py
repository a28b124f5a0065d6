"""The `plumbray` command: how it starts and ends. The slow imports wait until Ctrl-C can be caught."""

import os
import signal
import sys

_EXTRAS = {"ifcopenshell": "ifc", "tqdm": "ifc", "bcf": "bcf", "xsdata": "bcf"}
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


class _EndingAtOnce:
    """For imports, which may swallow a KeyboardInterrupt or turn it into an ImportError."""

    def __enter__(self) -> None:
        self.handler = signal.getsignal(signal.SIGINT)
        if self.handler != signal.SIG_IGN:
            signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self.handler)


def _run(arguments: list[str] | None) -> int:
    with _EndingAtOnce():
        from .. import Error
        from .parser import make_parser
        from .terminal import note

    options = make_parser().parse_args(arguments)
    try:
        with _EndingAtOnce():
            from . import tasks

            if getattr(options, "bcf", None):
                from ..ifc import bcf  # noqa: F401

        (tasks.clash if options.task == "clash" else tasks.convert)(options)
        sys.stdout.flush()
    except ModuleNotFoundError as error:
        if (extra := _EXTRAS.get(str(error.name).partition(".")[0])) is None:
            raise
        note(f"this needs {error.name}: install plumbray with its extra, as plumbray[{extra}]")
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would report the pipe again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (Error, OSError, ValueError) as error:
        note(f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error))
    else:
        return 0
    return 1
