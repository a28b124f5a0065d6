"""Spatial queries on triangle models, with NumPy arrays in and out. `plumbray.ifc` loads IFC files."""

# The command runs this before it can catch Ctrl-C, so nothing is imported until a name is used: not even `typing`.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
    from ._api import __version__ as __version__
else:

    def _load() -> dict[str, object]:
        from . import _api

        globals().update({name: getattr(_api, name) for name in (*_api.__all__, "__all__", "__version__")})
        return globals()

    def __getattr__(name: str) -> object:
        # An import of a private module asks for it here first.
        is_public = not name.startswith("_") or name in ("__all__", "__version__")
        if is_public and name in _load():
            return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*_load()]
