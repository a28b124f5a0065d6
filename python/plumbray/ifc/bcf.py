"""Groups of clashes as a BCF 2.1 file, through IfcOpenShell's BCF library. It needs the extra `plumbray[bcf]`."""

import re
import tempfile
import uuid
from collections.abc import Iterable
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from bcf.v2 import model
from bcf.v2.bcfxml import BcfXml
from bcf.v2.topic import TopicHandler
from bcf.v2.visinfo import VisualizationInfoHandler
from bcf.xml_parser import XmlParserSerializer
from xsdata.models.datatype import XmlDateTime

from .._files import FilePath
from ._groups import Group
from ._products import Product
from ._project import Project
from ._replacing import replace_file
from ._view import FIELD_OF_VIEW, view_of

__all__ = ["write_bcf"]

_NAMESPACE = uuid.UUID("5c0b1f0e-7c3d-4b59-9d55-0a6f3c1e8b27")
# Many readers look for the first viewpoint under this name alone.
_VIEWPOINT = "viewpoint.bcfv"
# As ARGB. Side b is translucent, so that what is buried in it shows.
_COLOR_OF_A, _COLOR_OF_B = "FFE02020", "8020A040"


def write_bcf(path: FilePath, project: Project, groups: list[Group], *, author: str = "Plumbray") -> None:
    """Writes a topic for each group. Its GUID is made from the group's key, so the next file updates the topic."""
    xml: Any = XmlParserSerializer()
    now = XmlDateTime.from_datetime(datetime.now(timezone.utc).replace(microsecond=0))
    file = BcfXml(xml_handler=xml)
    for index, group in enumerate(groups, 1):
        guid, worst, more = uuid.uuid5(_NAMESPACE, str(group.key)), group.clashes[0], len(group.clashes) - 1
        topic = file.topics[str(guid)] = TopicHandler(Path(str(guid)), xml)  # type: ignore[arg-type]
        viewpoint = _viewpoint(project, group, guid)
        topic._viewpoints = {_VIEWPOINT: VisualizationInfoHandler(viewpoint, xml_handler=xml)}
        topic.markup = model.Markup(
            viewpoints=[model.ViewPoint(guid=viewpoint.guid, viewpoint=_VIEWPOINT)],
            topic=model.Topic(
                guid=str(guid),
                topic_type="Clash",
                topic_status="Open",
                title=_text(f"{worst.a} and {worst.b}" + (f", and {more} more" if more else "")),
                index=index,
                creation_date=now,
                creation_author=_text(author),
                description=_text("\n".join(map(str, group.clashes))),
            ),
        )
    # The library writes what it has even when it is interrupted, which must not replace an earlier file.
    with tempfile.TemporaryDirectory() as folder:
        file.save(Path(folder, "whole.bcf"))
        replace_file(path, Path(folder, "whole.bcf").read_bytes())


def _viewpoint(project: Project, group: Group, topic: uuid.UUID) -> model.VisualizationInfo:
    view = view_of(project.scene, group)
    side_a = dict.fromkeys(it.a for it in group.clashes)
    a, b = _components(side_a), _components(dict.fromkeys(it.b for it in group.clashes if it.b not in side_a))
    hidden = _components(project.products[it] for it in view.hidden if it in project.products)
    colors = [
        model.ComponentColoringColor(component=side, color=color)
        for side, color in ((a, _COLOR_OF_A), (b, _COLOR_OF_B))
        if side
    ]
    eye, direction, up = (dict(zip("xyz", it.tolist(), strict=True)) for it in (view.eye, view.direction, view.up))
    return model.VisualizationInfo(
        # A reader that merges files takes a viewpoint for known if its GUID is, so the GUID follows the camera.
        guid=str(uuid.uuid5(topic, str(eye))),
        components=model.Components(
            selection=model.ComponentSelection(component=a + b),
            visibility=model.ComponentVisibility(
                default_visibility=True,
                exceptions=model.ComponentVisibilityExceptions(component=hidden) if hidden else None,
            ),
            coloring=model.ComponentColoring(color=colors),
        ),
        perspective_camera=model.PerspectiveCamera(
            camera_view_point=model.Point(**eye),
            camera_direction=model.Direction(**direction),
            camera_up_vector=model.Direction(**up),
            field_of_view=FIELD_OF_VIEW,
        ),
    )


def _components(products: Iterable[Product]) -> list[model.Component]:
    """The schema takes no GUID of another form."""
    return [
        model.Component(ifc_guid=it.guid)
        if re.fullmatch("[0-9A-Za-z_$]{22}", it.guid)
        else model.Component(authoring_tool_id=_text(it.guid) or f"#{it.element.element}")
        for it in products
    ]


def _text(text: str) -> str:
    """XML cannot hold control characters or surrogates."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
