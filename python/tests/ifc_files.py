"""Writes small IFC files with IfcOpenShell. Every length that is given here is in metres."""

import ifcopenshell
import ifcopenshell.api.context
import ifcopenshell.api.georeference
import ifcopenshell.api.root
import ifcopenshell.api.unit
import ifcopenshell.guid
import numpy as np

UNITS = {"metre": 1.0, "millimetre": 0.001, "foot": 0.3048}


class Building:
    def __init__(self, schema="IFC4", unit="metre"):
        self.file, self.unit = ifcopenshell.file(schema=schema), UNITS[unit]
        self.file.createIfcProject(ifcopenshell.guid.new(), Name="Tower")
        if unit == "foot":
            length = ifcopenshell.api.unit.add_conversion_based_unit(self.file, "foot")
        else:
            length = ifcopenshell.api.unit.add_si_unit(self.file, prefix="MILLI" if unit == "millimetre" else None)
        ifcopenshell.api.unit.assign_unit(self.file, [length])
        self.model = ifcopenshell.api.context.add_context(self.file, "Model")
        self.contexts = {}

    def context(self, name):
        if name not in self.contexts:
            self.contexts[name] = ifcopenshell.api.context.add_context(
                self.file, "Model", name, "MODEL_VIEW", self.model
            )
        return self.contexts[name]

    def point(self, *coordinates):
        return self.file.createIfcCartesianPoint([it / self.unit for it in coordinates])

    def axes(self, at=(0, 0, 0), turn=0.0):
        x = self.file.createIfcDirection((float(np.cos(turn)), float(np.sin(turn)), 0.0))
        return self.file.createIfcAxis2Placement3D(self.point(*at), self.file.createIfcDirection((0.0, 0.0, 1.0)), x)

    def box(self, x, y, z):
        middle = self.file.createIfcAxis2Placement2D(self.point(x / 2, y / 2))
        profile = self.file.createIfcRectangleProfileDef("AREA", None, middle, x / self.unit, y / self.unit)
        up = self.file.createIfcDirection((0.0, 0.0, 1.0))
        return self.file.createIfcExtrudedAreaSolid(profile, self.axes(), up, z / self.unit)

    def shape(self, *items, identifier="Body", kind="SweptSolid"):
        return self.file.createIfcShapeRepresentation(self.context(identifier), identifier, kind, items)

    def axis(self):
        line = self.file.createIfcPolyline([self.point(0, 0), self.point(1, 0)])
        return self.shape(line, identifier="Axis", kind="Curve2D")

    def shared(self, *size):
        """Gives a function that makes another use of one box."""
        source = self.file.createIfcRepresentationMap(self.axes(), self.shape(self.box(*size)))
        target = self.file.createIfcCartesianTransformationOperator3D(LocalOrigin=self.point(0, 0, 0))
        return lambda: self.shape(self.file.createIfcMappedItem(source, target), kind="MappedRepresentation")

    def source(self, *items, at=(0, 0, 0), identifier="Body"):
        return self.file.createIfcRepresentationMap(self.axes(at), self.shape(*items, identifier=identifier))

    def mapped(self, source, at=(0, 0, 0), turn=0.0, scale=(1.0, 1.0, 1.0), mirror=False):
        c, s, side = float(np.cos(turn)), float(np.sin(turn)), -1 if mirror else 1
        x, y = map(self.file.createIfcDirection, [(c * side, s * side, 0.0), (-s, c, 0.0)])
        scales = dict(zip(("Scale", "Scale2", "Scale3"), map(float, scale), strict=True))
        target = self.file.createIfcCartesianTransformationOperator3DnonUniform(x, y, self.point(*at), **scales)
        return self.file.createIfcMappedItem(source, target)

    def faces(self, corners, triangles):
        points = self.file.createIfcCartesianPointList3D((np.array(corners, float) / self.unit).tolist())
        return self.file.createIfcTriangulatedFaceSet(points, None, None, (np.array(triangles) + 1).tolist())

    def add(self, ifc_class, name, *shapes, size=None, at=(0, 0, 0), turn=0.0, guid=None):
        shapes = [*shapes, self.shape(self.box(*size))] if size else shapes
        return self.file.create_entity(
            ifc_class,
            GlobalId=guid or ifcopenshell.guid.new(),
            Name=name,
            ObjectPlacement=self.file.createIfcLocalPlacement(None, self.axes(at, turn)),
            Representation=self.file.createIfcProductDefinitionShape(None, None, shapes) if shapes else None,
        )

    def cut(self, host, size, at, *shapes):
        opening = self.add("IfcOpeningElement", "Opening", *shapes, size=size, at=at)
        self.file.createIfcRelVoidsElement(ifcopenshell.guid.new(), None, None, None, host, opening)

    def join(self, whole, *parts):
        self.file.createIfcRelAggregates(ifcopenshell.guid.new(), None, None, None, whole, parts)

    def put_on_the_map(self, east, north, turn=0.0, scale=None):
        """The map is in metres."""
        ifcopenshell.api.georeference.add_georeferencing(self.file)
        [conversion] = self.file.by_type("IfcMapConversion")
        conversion.Eastings, conversion.Northings, conversion.Scale = float(east), float(north), scale
        conversion.TargetCRS.MapUnit = ifcopenshell.api.unit.add_si_unit(self.file)
        conversion.XAxisAbscissa, conversion.XAxisOrdinate = float(np.cos(turn)), float(np.sin(turn))

    def add_properties(self, owner, name, **values):
        kinds = {str: self.file.createIfcLabel, float: self.file.createIfcReal}
        properties = [
            self.file.createIfcPropertySingleValue(it, None, kinds[type(of)](of)) for it, of in values.items()
        ]
        properties = self.file.createIfcPropertySet(ifcopenshell.guid.new(), None, name, None, properties)
        self.file.createIfcRelDefinesByProperties(ifcopenshell.guid.new(), None, None, None, [owner], properties)

    def write(self, path):
        self.file.write(path)
        return path
