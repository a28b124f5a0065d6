"""What the wrapper promises of every call: errors, copies, the GIL, Ctrl-C, and the layout of structs."""

import copy
import ctypes
import io
import re
import signal
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from boxes import CORNERS, SIDES, cube, placed

import plumbray
from plumbray import Filter, Mesh, Scene, _native, rays

CHECKOUT = Path(__file__).parents[2]
DROP = rays((0.25, 0.5, 10), (0, 0, -1))
STRUCTS = [it for name, it in vars(_native).items() if name.startswith("plumb_") and hasattr(it, "_fields_")]


def test_structs_lie_as_the_c_compiler_has_them():
    source = '#include "plumbray.h"\n'
    for struct in STRUCTS:
        name = struct.__name__
        source += f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "");\n'
        for field, kind in struct._fields_:
            source += f'_Static_assert(offsetof({name}, {field}) == {getattr(struct, field).offset}, "");\n'
            source += f'_Static_assert(sizeof((({name} *)0)->{field}) == {ctypes.sizeof(kind)}, "");\n'
    assert len(STRUCTS) == (CHECKOUT / "include/plumbray.h").read_text().count("\n} plumb_")
    command = ["cc", "-fsyntax-only", "-I", CHECKOUT / "include", "-x", "c", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_every_option_is_reached():
    """The tests of xtask do the same for functions."""
    files = [it for it in Path(plumbray.__file__).parent.rglob("*.py") if it.name != "_native.py"]
    words = set(re.findall(r"\w+", "".join(it.read_text("utf-8") for it in files)))
    fields = {name for it in STRUCTS if it.__name__.endswith("_options") for name, _ in it._fields_}
    assert "ignore_each" in fields and fields - words <= {"reserved"}


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Mesh(CORNERS, [(0, 1, 40)]), plumbray.InvalidGeometryError, "triangle 0 uses vertex 40"),
        (lambda: Mesh(CORNERS, np.array([(0, 1, -1)], np.int32)), plumbray.InvalidGeometryError, "triangle 0"),
        (lambda: Mesh(CORNERS, [(0, 1, -1)]), OverflowError, "holds -1"),
        (lambda: Mesh(CORNERS, [(0, 1, 2**32)]), OverflowError, "holds 4294967296"),
        (lambda: Mesh(CORNERS, [(0, 1, 2.5)]), TypeError, "integers"),
        (lambda: Mesh(CORNERS.T, SIDES), ValueError, r"\(3, 8\)"),
        (lambda: Mesh(CORNERS), ValueError, "multiple of 3"),
        (lambda: Mesh.load("a\0b"), ValueError, "null"),
        (lambda: Mesh.from_bytes(b"\1\2\3"), plumbray.FormatError, "."),
        (lambda: cube().refit(CORNERS[:4]), plumbray.Error, "vertices"),
        (lambda: cube().raycast(DROP[:6]), ValueError, r"not \(\.\.\., 8\)"),
        (lambda: cube().raycast(DROP, cul="back"), TypeError, "'cul'"),
        (lambda: cube().raycast(DROP, cull="top"), ValueError, "'none', 'back', 'front'"),
        (lambda: cube().raycast([DROP] * 3, ignore_each=[1, 2]), ValueError, "broadcast"),
        (lambda: cube().raycast(DROP, filter=[1]), TypeError, "not a Filter"),
        (lambda: cube().raycast([DROP] * 2, out=cube().raycast([DROP])), ValueError, "out is not"),
        (lambda: cube().raycast([DROP] * 2, out=cube().raycast([DROP] * 2)[::-1]), ValueError, "out is not"),
        (lambda: cube().raycast([DROP], out=np.empty(1)), ValueError, "out is not"),
        (lambda: cube().step_clear(DROP), TypeError, "records"),
        (lambda: Scene().add(cube(), -1), OverflowError, "element is -1"),
        (lambda: Scene().add(cube(), model=2**32), OverflowError, "model"),
        (lambda: Scene().add(cube(), 0, placed((1, 2, 3)).T), ValueError, "transposed"),
        (lambda: Scene().add(cube(), 0, placed(0, 0)), plumbray.InvalidGeometryError, "."),
        (lambda: Scene().add(Scene()), plumbray.InvalidHandleError, "mesh"),
        (lambda: Scene().add(CORNERS), plumbray.InvalidHandleError, "mesh"),
        (lambda: Scene().snapshot().add(cube()), plumbray.InvalidArgumentError, "snapshot"),
        (lambda: Filter(only_elements=[1], except_elements=[2]), ValueError, "not both"),
        (lambda: Filter(only_elements=np.array([False, True])), TypeError, "integers"),
        (lambda: Scene().remove_elements([False, True]), TypeError, "integers"),
        (lambda: copy.copy(cube()), TypeError, "copied"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_bad_ray_loses_no_other_answer():
    with pytest.raises(plumbray.InvalidQueryError, match="ray 1") as caught:
        cube().raycast([DROP, DROP * np.nan, DROP])
    assert caught.value.status == "PLUMB_ERROR_INVALID_QUERY"
    assert caught.value.result["t"].tolist() == [9, 0, 9]


def test_handles_are_freed():
    scene = Scene()
    with cube() as closed:
        scene.add(closed)
    dropped = scene.instance(scene.add(cube())).mesh
    for mesh in closed, dropped:
        with pytest.raises(plumbray.InvalidHandleError):
            mesh.raycast(DROP)
    closed.close()
    assert scene.raycast_all(DROP).counts == [4]


def test_meshes_that_nothing_else_holds_are_added():
    assert len(Scene().add_all((cube() for _ in range(3)), [1, 2, 3])) == 3


def test_one_mesh_serves_any_shape_of_elements():
    for elements in 7, [], [1, 2], [[1, 2], [3, 4]]:
        assert Scene().add_all(cube(), elements).shape == np.shape(elements)


def test_a_small_mesh_costs_few_calls():
    calls, triangles = [], SIDES.astype(np.int32)
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    Mesh(CORNERS, triangles)
    sys.setprofile(None)
    assert len(calls) <= 16, calls


def test_a_stream_loses_no_bytes():
    class Slow(io.RawIOBase):
        def __init__(self, *counts):
            self.counts, self.written = iter(counts), b""

        def write(self, data):
            count = next(self.counts, len(data))
            self.written += data[: count or 0]
            return count

    scene, stream = Scene(), Slow(1, 0, 2)
    scene.add(cube(), 7)
    scene.write(stream)
    assert Scene.read(io.BytesIO(stream.written)).elements()["element"] == [7]
    with pytest.raises(BlockingIOError):
        scene.write(Slow(1, None))


def test_a_thread_that_outlives_the_main_one_can_write():
    job = "threading.main_thread().join(), plumbray.Scene().write(sys.stdout.buffer)"
    program = f"import plumbray, sys, threading; threading.Thread(target=lambda: ({job})).start()"
    assert len(Scene.read(io.BytesIO(subprocess.check_output([sys.executable, "-c", program]))).elements()) == 0


def test_nothing_is_copied():
    batch, mesh = np.tile(DROP, (100_000, 1)), cube()
    interleaved, triangles = np.zeros((100_000, 6), np.float32), np.zeros((100_000, 3), np.int32)
    kept = mesh.raycast(batch + 9)
    for call, size in (
        (lambda: mesh.raycast(batch), 128 * len(batch)),
        (lambda: mesh.raycast(batch, out=kept), 0),
        (lambda: mesh.raycast_any(batch), len(batch)),
        (lambda: Mesh(interleaved[:, :3], triangles), 0),
    ):
        tracemalloc.start()
        call()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert size <= peak < size + 50_000
    assert (kept["t"] == 9).all()


def hours_of_work(**options):
    mesh = Mesh(np.random.default_rng(1).random((60_000, 3)), tree="none")
    points = np.tile((0.5, 0.5, 9), (100_000, 1))
    return lambda: mesh.closest_point(np.tile(points, (20, 1)), **options)


@pytest.mark.parametrize("threads", [0, 1])
def test_ctrl_c_cancels_a_call(threads):
    # A job that a shell has put in the background starts with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    call = hours_of_work(max_threads=threads)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert cube().raycast(DROP)["t"] == 9


def test_calls_release_the_gil():
    """Off the main thread a call has no callback, so only then can Python see a batch half written."""
    mesh, batch = cube(tree="none"), np.tile(DROP, (200_000, 1))

    def is_seen_half_written():
        hits = mesh.raycast(batch + 9)
        worker = threading.Thread(target=lambda: mesh.raycast(batch, out=hits, max_threads=1))
        worker.start()
        seen = False
        while worker.is_alive():
            seen |= hits["t"][0] == 9 and hits["t"][-1] == 0
        return seen

    assert any(is_seen_half_written() for _ in range(50))


def test_progress_is_heard_and_can_cancel():
    heard = []

    def listen(fraction):
        heard.append(fraction)
        if len(heard) == 3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        hours_of_work(progress=listen)()
    assert len(heard) == 3 and heard == sorted(heard) and heard[0] == 0


def test_names_are_there_before_their_first_use():
    for check in "'Scene' in dir(plumbray)", "'Scene' in plumbray.__all__", "not hasattr(plumbray, 'Sceen')":
        subprocess.run([sys.executable, "-c", f"import plumbray; assert {check}"], check=True)


def test_the_version_is_the_library_s():
    assert f'\nversion = "{plumbray.__version__}"' in (CHECKOUT / "Cargo.toml").read_text()
