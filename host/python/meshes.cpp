// Meshes on their way to and from Python. An attribute that a mesh lacks is an array with no rows.

#include "python/bindings.h"

namespace isograd::python {

void bindMeshes(nb::module_& module) {
    using namespace nb::literals;
    using Rows = InputArray<float, -1, 3>;
    const nb::call_guard<nb::gil_scoped_release> released;
    nb::class_<TriangleMesh>(module, "TriangleMesh")
        .def(
            "__init__",
            [](TriangleMesh* self, const Rows& vertices, const Rows& normals,
               const InputArray<uint32_t, -1, 3>& triangles, const Rows& colors,
               const InputArray<float, -1, 2>& coordinates) {
                new (self) TriangleMesh{copyOfRows(vertices), copyOfRows(normals), copyOfRows(triangles),
                                        copyOfRows(colors), copyOfRows(coordinates)};
            },
            "vertices"_a, "normals"_a, "triangles"_a, "colors"_a, "coordinates"_a)
        .def("take_vertices", [](TriangleMesh& self) { return rowsToArray(std::move(self.vertices)); })
        .def("take_normals", [](TriangleMesh& self) { return rowsToArray(std::move(self.normals)); })
        .def("take_triangles", [](TriangleMesh& self) { return rowsToArray(std::move(self.triangles)); })
        .def("take_colors", [](TriangleMesh& self) { return rowsToArray(std::move(self.colors)); })
        .def("take_coordinates", [](TriangleMesh& self) { return rowsToArray(std::move(self.coordinates)); });
    nb::class_<MeshInMemory>(module, "MeshInMemory")
        .def(nb::init<const TriangleMesh&>(), "mesh"_a, released)
        .def("name", &MeshInMemory::name);
    module.def("read_mesh", readMesh, "file"_a, released);
    module.def("write_mesh", writeMesh, "file"_a, "mesh"_a, "unit"_a, released);
}

} // namespace isograd::python
