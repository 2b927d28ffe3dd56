// LoadedScene. Arrays are copied before the GIL is released, since another thread may then change them.

#include "python/bindings.h"

namespace isograd::python {
namespace {

using namespace nb::literals;
using std::string;
using Paths = std::vector<string>;
using Points = InputArray<float, -1, 3>;
using SceneClass = nb::class_<LoadedScene>;

std::map<string, OutputArray<double>> toArrays(Gradient&& gradient) {
    std::map<string, OutputArray<double>> arrays;
    for (auto& [path, derivatives] : gradient) {
        const size_t count = derivatives.size();
        arrays.emplace(path, toArray<double>(std::move(derivatives), {count}));
    }
    return arrays;
}

void bindLoading(SceneClass& type) {
    type.def_static(
            "load",
            [](const Engine& engine, const SceneSource& source, nb::handle observer) {
                return observed(observer,
                                [&](const Monitor& monitor) { return LoadedScene::load(engine, source, monitor); });
            },
            "engine"_a, "source"_a, "observer"_a)
        .def_static(
            "from_slang",
            [](const Engine& engine, const string& slang, const string& name, nb::handle observer) {
                return observed(observer, [&](const Monitor& monitor) {
                    return LoadedScene::fromSlang(engine, slang, name, monitor);
                });
            },
            "engine"_a, "slang"_a, "type"_a, "observer"_a)
        .def("save", &LoadedScene::save, "file"_a);
}

void bindEditing(SceneClass& type) {
    type.def("paths", &LoadedScene::paths, "under"_a)
        .def("get", &LoadedScene::get, "path"_a)
        .def("number_type", &LoadedScene::numberType, "path"_a)
        .def("text", &LoadedScene::text, "path"_a)
        .def("set", nb::overload_cast<const string&, const std::vector<double>&>(&LoadedScene::set), "path"_a,
             "numbers"_a)
        .def(
            "tensor",
            [](const LoadedScene& scene, const string& path) {
                TensorValues tensor = [&] {
                    const nb::gil_scoped_release released;
                    return scene.tensor(path);
                }();
                return toArray<float>(std::move(tensor.values), tensor.shape);
            },
            "path"_a)
        .def(
            "set_tensor",
            [](LoadedScene& scene, const string& path,
               const nb::ndarray<const float, nb::c_contig, nb::device::cpu>& array) {
                scene.setTensor(path, {{array.shape_ptr(), array.shape_ptr() + array.ndim()},
                                       {array.data(), array.data() + array.size()}});
            },
            "path"_a, "values"_a)
        .def("set_time", &LoadedScene::setTime, "seconds"_a)
        .def("snapshot", &LoadedScene::snapshot)
        .def("restore", &LoadedScene::restore, "snapshot"_a, nb::call_guard<nb::gil_scoped_release>())
        .def(
            "replace",
            [](LoadedScene& scene, const string& path, const string& toml, nb::handle observer) {
                runObserved(observer, [&](const Monitor& monitor) { scene.replace(path, toml, monitor); });
            },
            "path"_a, "toml"_a, "observer"_a)
        .def(
            "remove",
            [](LoadedScene& scene, const string& path, nb::handle observer) {
                runObserved(observer, [&](const Monitor& monitor) { scene.remove(path, monitor); });
            },
            "path"_a, "observer"_a);
}

void bindPictures(SceneClass& type) {
    type.def("tone_mapping", &LoadedScene::toneMapping)
        .def("warnings", &LoadedScene::warnings)
        .def("statistics", &LoadedScene::statistics)
        .def(
            "render",
            [](LoadedScene& scene, const RenderOptions& options, nb::handle observer) {
                return toArray(
                    observed(observer, [&](const Monitor& monitor) { return scene.render(options, monitor); }));
            },
            "options"_a, "observer"_a)
        .def(
            "derivative",
            [](LoadedScene& scene, const string& path, const DerivativeOptions& options, nb::handle observer) {
                return toArray(observed(
                    observer, [&](const Monitor& monitor) { return scene.derivative(path, options, monitor); }));
            },
            "path"_a, "options"_a, "observer"_a)
        .def(
            "gradient",
            [](LoadedScene& scene, const Paths& paths, const PictureArray& weights, const Sampling& sampling,
               nb::handle observer) {
                return toArrays(observed(observer, [&, pixels = toPixels(weights)](const Monitor& monitor) {
                    return scene.gradient(paths, pixels, sampling, monitor);
                }));
            },
            "paths"_a, "weights"_a, "sampling"_a, "observer"_a);
}

void bindDistances(SceneClass& type) {
    type.def(
            "distances",
            [](LoadedScene& scene, const Points& points, const std::optional<string>& object, bool withGradients,
               nb::handle observer) {
                Distances found = observed(observer, [&, rows = copyOfRows(points)](const Monitor& monitor) {
                    return scene.distances(rows, object, withGradients, monitor);
                });
                return std::pair(toArray<float>(std::move(found.values), {points.shape(0)}),
                                 rowsToArray(std::move(found.gradients)));
            },
            "points"_a, "object"_a.none(), "with_gradients"_a, "observer"_a)
        .def(
            "distance_gradient",
            [](LoadedScene& scene, const Paths& paths, const Points& points, const InputArray<float, -1>& weights,
               const std::optional<string>& object, nb::handle observer) {
                const std::vector<float> factors(weights.data(), weights.data() + weights.size());
                return toArrays(observed(observer, [&, rows = copyOfRows(points)](const Monitor& monitor) {
                    return scene.distanceGradient(paths, rows, factors, object, monitor);
                }));
            },
            "paths"_a, "points"_a, "weights"_a, "object"_a.none(), "observer"_a);
}

/// Binds a method that takes its options and a monitor.
template <typename Result, typename Options>
void bindJob(SceneClass& type, const char* name, Result (LoadedScene::*method)(const Options&, const Monitor&)) {
    type.def(
        name,
        [method](LoadedScene& scene, const Options& options, nb::handle observer) {
            return observed(observer, [&](const Monitor& monitor) { return (scene.*method)(options, monitor); });
        },
        "options"_a, "observer"_a);
}

} // namespace

void bindScene(nb::module_& module) {
    const nb::class_<LoadedScene::Snapshot> snapshot(module, "Snapshot",
                                                     "All that can be changed about a scene, to go back to.");
    SceneClass type(module, "LoadedScene");
    bindLoading(type);
    bindEditing(type);
    bindPictures(type);
    bindDistances(type);
    bindJob(type, "fit", &LoadedScene::fit);
    bindJob(type, "check", &LoadedScene::check);
    bindJob(type, "mesh", &LoadedScene::mesh);
    bindJob(type, "export_shader", &LoadedScene::exportShader);
}

} // namespace isograd::python
