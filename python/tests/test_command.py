"""The `plumbray` command."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import bcf.bcfxml
import numpy as np
import pytest
from ifc_files import Building

import plumbray
from plumbray._command import main

WALL, DUCT, LID = "1" * 22, "2" * 22, "3" * 22
NAME = 'Duct <b>&amp; "Süd"\n\x1b[2J'


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    building, services = Building(), Building(unit="millimetre")
    building.add("IfcWall", "Wall", size=(4, 0.2, 3), guid=WALL)
    building.add("IfcColumn", "Column", size=(0.5, 0.5, 3), at=(3.75, 0, 0))
    building.add("IfcSpace", "Hall", size=(4, 4, 3))
    building.write("a.ifc")
    services.add("IfcDuctSegment", NAME, size=(0.5, 2, 0.25), at=(1, -1, 2), guid=DUCT)
    services.add("IfcPipeSegment", "Near", size=(0.1, 0.1, 1), at=(3, 0.23, 0))
    services.add("IfcPipeSegment", "Resting", size=(0.1, 0.1, 1), at=(2, 0.2, 0))
    services.add("IfcPipeSegment", "Flat", size=(1, 1, 0))
    services.write("b.ifc")


@pytest.fixture
def run(capfd):
    def run(line):
        status = main(line.split())
        out, err = capfd.readouterr()
        return status, out.splitlines(), err.splitlines()

    return run


def test_clash_prints_and_writes_its_groups(run):
    status, out, [warning] = run("clash a.ifc b.ifc --json out.json --bcf out.bcf --author ann@example.com")
    assert (status, out[0]) == (0, "Group 1: 1 clash at (1.250, 0.100, 2.125)")
    assert out[1].startswith('  IfcWall Wall and IfcDuctSegment Duct <b>&amp; "Süd"  [2J: an overlap of 25 L')
    assert out[2:] == ["1 clash in 1 group, among 5 elements; 1 not fully loaded"]
    assert warning.startswith("plumbray: b.ifc: IfcPipeSegment Flat") and "is left out" in warning

    report = json.loads(Path("out.json").read_text())
    [[clash]] = [it["clashes"] for it in report["groups"]]
    assert (clash["a"]["guid"], clash["b"]["name"], clash["kinds"]) == (WALL, NAME, ["hard"])
    assert clash["volume"] == pytest.approx(0.025) and report["failures"][0]["product"]["name"] == "Flat"

    with bcf.bcfxml.load("out.bcf") as file:
        [(guid, topic)] = file.topics.items()
        assert (file.version.version_id, topic.topic.creation_author) == ("2.1", "ann@example.com")
        assert topic.topic.title == "IfcWall Wall and IfcDuctSegment " + NAME.replace("\x1b", "\ufffd")
        view = topic.viewpoints["viewpoint.bcfv"].visualization_info
    assert [it.ifc_guid for it in view.components.selection.component] == [WALL, DUCT]
    camera = view.perspective_camera
    eye, direction = (np.array([it.x, it.y, it.z]) for it in (camera.camera_view_point, camera.camera_direction))
    assert eye + 1.5 * direction == pytest.approx([1.25, 0.1, 2.125]) and camera.camera_up_vector.z > 0

    run("clash b.ifc a.ifc --bcf out.bcf")
    with bcf.bcfxml.load("out.bcf") as file:
        assert list(file.topics) == [guid]


def test_a_viewpoint_hides_what_is_in_the_way(run):
    casing = Building()
    casing.add("IfcCovering", "Casing", size=(1, 1, 1), at=(0.75, -0.4, 1.6), guid=LID)
    casing.write("c.ifc")
    run("clash a.ifc b.ifc c.ifc --exclude IfcCovering --bcf out.bcf")
    with bcf.bcfxml.load("out.bcf") as file:
        [topic] = file.topics.values()
        visibility = topic.viewpoints["viewpoint.bcfv"].visualization_info.components.visibility
    assert [it.ifc_guid for it in visibility.exceptions.component] == [LID]


@pytest.mark.parametrize(
    ("line", "summary"),
    [
        ("a.ifc", "1 clash in 1 group"),
        ("b.ifc --bcf none.bcf --json none.json", "0 clashes in 0 groups"),
        ("a.ifc b.ifc --within", "2 clashes in 2 groups"),
        ("a.ifc b.ifc --within --group-radius 9", "2 clashes in 1 group"),
        ("a.ifc b.ifc --exclude ifcflowsegment", "0 clashes"),
        ("a.ifc b.ifc --clearance 0.05 --group-by a --bcf near.bcf", "3 clashes in 1 group"),
        ("a.ifc --tolerance 0.3 --threads 1", "0 clashes"),
        ("a.ifc --threads 4000000000", "1 clash"),
    ],
)
def test_the_options_of_clash(run, line, summary):
    status, out, _ = run(f"clash {line}")
    assert status == 0 and out[-1].startswith(summary)


def test_a_class_that_excludes_nothing_is_told(run):
    status, _, err = run("clash a.ifc --exclude IfcWallType --exclude IfcColumn")
    assert (status, err) == (0, ["plumbray: --exclude IfcWallType leaves out nothing: no product is of that class"])


def test_a_file_that_is_moved_is_told(run):
    for name, east in ("c.ifc", 1000), ("d.ifc", 3500):
        building = Building()
        building.put_on_the_map(east, 0)
        building.add("IfcWall", "Wall", size=(1, 1, 1))
        building.write(name)
    [warning] = run("clash c.ifc d.ifc")[2]
    assert warning.startswith("plumbray: d.ifc is moved by its map conversion, its origin by 2,500.000 m")


def test_convert_writes_a_saved_scene(run):
    status, out, _ = run("convert a.ifc b.ifc -o all.plumb --spaces rooms.plumb")
    assert (status, out) == (0, ["all.plumb: 5 elements, 60 triangles", "rooms.plumb: 1 element, 12 triangles"])
    scene = plumbray.Scene.load("all.plumb")
    hit = scene.raycast(plumbray.rays((1.25, 0.5, 9), (0, 0, -1)))
    guids = {(it["element"], it["model"]): it["guid"] for it in json.loads(scene.host_data)["products"]}
    assert (hit["t"], guids[hit[["element", "model"]].item()]) == (pytest.approx(6.75), DUCT)
    assert plumbray.Scene.load("rooms.plumb").contains((2, 2, 2))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("clash a.ifc missing.ifc", "cannot read missing.ifc: No such file or directory"),
        ("clash .", "cannot read .: Is a directory"),
        ("convert cut.ifc -o out.plumb", "cut.ifc is cut short: it does not end in END-ISO-10303-21"),
        ("clash a.ifc bare.ifc", "bare.ifc has no geometry"),
        ("clash a.ifc --exclude IfcWal", "IfcWal is not an IFC class"),
        ("clash a.ifc --previous b.ifc", "b.ifc is not a JSON report of clashes"),
        ("clash a.ifc --previous old.json", "old.json: No such file or directory"),
        ("clash --json b.ifc a.ifc", "cannot write b.ifc: that is the name of an IFC file"),
        ("clash a.ifc --json out --bcf ./out", "cannot write out: it is named twice"),
        ("clash a.ifc --previous old --bcf old", "cannot write old: it is named twice"),
        ("convert a.ifc -o no/out.plumb", "cannot write no/out.plumb: there is no such folder"),
    ],
)
def test_a_fault_gets_one_line(run, line, message):
    Path("cut.ifc").write_bytes(Path("a.ifc").read_bytes()[:900])
    Building().write("bare.ifc")
    assert run(line) == (1, [], [f"plumbray: {message}"])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and symbolic links")
def test_a_fault_of_the_file_system_gets_one_line(run, monkeypatch):
    Path("loop").symlink_to("loop")
    assert run("clash loop") == (1, [], ["plumbray: cannot read loop: Too many levels of symbolic links"])
    for option in "--json", "--bcf":
        assert run(f"clash a.ifc {option} /dev/full")[2] == [
            "plumbray: cannot write /dev/full: No space left on device"
        ]
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert run("clash unread.ifc --json out") == (1, [], ["plumbray: cannot write out: Permission denied"])


@pytest.mark.parametrize("threads", [-1, 2**32])
def test_threads_out_of_range_are_a_wrong_argument(run, threads):
    with pytest.raises(SystemExit, match="2"):
        run(f"clash a.ifc --threads {threads}")


@pytest.mark.parametrize(("module", "extra"), [("ifcopenshell", "ifc"), ("bcf", "bcf")])
def test_a_missing_extra_is_named(module, extra):
    program = f"import sys; sys.modules[{module!r}] = None; import plumbray.__main__"
    result = subprocess.run([sys.executable, "-c", program, "clash", "a.ifc", "--bcf", "a.bcf"], capture_output=True)
    assert result.returncode == 1 and result.stderr.endswith(f"plumbray[{extra}]\n".encode())


@pytest.mark.parametrize("module", ["numpy", "datetime", "argparse", "ifcopenshell", "xsdata"])
def test_ctrl_c_in_an_import_ends_quietly(module):
    program = f"""if True:
        import runpy, signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(lambda event, it: event == "import" and it[0] == {module!r} and signal.raise_signal(2))
        runpy.run_module("plumbray", run_name="__main__")"""
    result = subprocess.run([sys.executable, "-c", program, "clash", "a.ifc", "--bcf", "a.bcf"], capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (130, b"", b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs permissions and symbolic links")
@pytest.mark.parametrize("option", ["--json", "--bcf"])
def test_a_report_is_replaced_whole_or_not_at_all(run, monkeypatch, option):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    report = Path("report")
    report.write_text("old")
    report.chmod(0o640)
    Path("link").symlink_to(report)
    names = sorted(os.listdir())
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert run(f"clash a.ifc {option} link") == (1, [], ["plumbray: cannot write link: No space left on device"])
    assert report.read_text() == "old"
    with report.open() as reader:
        assert run(f"clash a.ifc {option} link")[0] == 0 and reader.read() == "old"
    assert report.stat().st_size > 3 and report.stat().st_mode & 0o777 == 0o640 and sorted(os.listdir()) == names


def test_a_terminal_gets_a_progress_bar():
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80)) if hasattr(termios, "tcsetwinsize") else pytest.skip("needs Python 3.11")
    subprocess.run([sys.executable, "-m", "plumbray", "clash", "a.ifc"], stderr=terminal, check=True)
    assert b"Loading:   0%|" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


@pytest.mark.skipif("PLUMBRAY_SHARED" not in os.environ, reason="needs the duplex in PLUMBRAY_SHARED")
def test_the_duplex(run):
    scenes = Path(os.environ["PLUMBRAY_SHARED"], "scenes")
    status, out, err = run(f"clash {scenes}/duplex_arch.ifczip {scenes}/duplex_elec.ifczip")
    assert (status, err) == (0, []) and out[-1].startswith("74 clashes") and out[-1].endswith("318 elements")


def test_ifcopenshell_adds_nothing_to_the_output(run):
    building = Building("IFC4X3")
    file = building.file
    path = file.createIfcPolyline([building.point(0, 0, 0), building.point(5, 0, 0)])
    ends = (
        file.createIfcPointByDistanceExpression(file.createIfcLengthMeasure(it), BasisCurve=path) for it in (0.0, 5.0)
    )
    sections = [building.box(1, 1, 1).SweptArea for _ in range(2)]
    solid = file.createIfcSectionedSolidHorizontal(path, sections, [*map(file.createIfcAxis2PlacementLinear, ends)])
    building.add("IfcBeam", "Girder", building.shape(solid))
    building.write("girder.ifc")
    assert run("clash girder.ifc") == (0, ["0 clashes in 0 groups, among 1 element"], [])
