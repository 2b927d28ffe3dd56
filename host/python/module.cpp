// The module, with its engine, errors, pictures and the jobs that start from files.

#include "python/bindings.h"

namespace isograd::python {

namespace fs = std::filesystem;
using namespace nb::literals;

OutputArray<float> toArray(Pixels pixels) {
    std::vector<float> withAlpha;
    for (size_t i = 0; i < pixels.alpha.size(); ++i) {
        const float* color = &pixels.values[3 * i];
        withAlpha.insert(withAlpha.end(), {color[0], color[1], color[2], pixels.alpha[i]});
    }
    const size_t channels = withAlpha.empty() ? 3 : 4;
    return toArray<float>(std::move(channels == 3 ? pixels.values : withAlpha),
                          {static_cast<size_t>(pixels.height), static_cast<size_t>(pixels.width), channels});
}

Pixels toPixels(const PictureArray& picture) {
    Pixels pixels{static_cast<int>(picture.shape(1)), static_cast<int>(picture.shape(0))};
    if (picture.shape(2) != 4) {
        pixels.values.assign(picture.data(), picture.data() + picture.size());
        return pixels;
    }
    for (size_t i = 0; i < picture.size(); ++i)
        (i % 4 == 3 ? pixels.alpha : pixels.values).push_back(picture.data()[i]);
    return pixels;
}

namespace {

void raiseInPython(const std::exception_ptr& exception, void* /*payload*/) {
    try {
        std::rethrow_exception(exception);
    } catch (const Error& error) {
        const char* name = error.cause() == Error::Cause::Input ? "InputError" : "DeviceError";
        PyErr_SetObject(nb::module_::import_("isograd._errors").attr(name).ptr(), decoded(error.what()).ptr());
    }
}

void bindEngine(nb::module_& module) {
    const nb::call_guard<nb::gil_scoped_release> released;
    nb::class_<Engine>(module, "Engine")
        .def(
            "__init__",
            [](Engine* self, const std::string& device, const std::optional<fs::path>& cache, bool isLazy) {
                new (self) Engine({device, cache.value_or(""), isLazy});
            },
            "device"_a, "cache"_a.none(), "lazy"_a, released)
        .def("device", &Engine::device, nb::rv_policy::copy, released)
        .def("compile_seconds", &Engine::compileSeconds)
        .def("compilations", &Engine::compilations);
    module.def("version", version);
    module.def("devices", Engine::devices, released);
    module.def("describe_types", describeTypes, "engine"_a, "files"_a, released);
}

void bindPictures(nb::module_& module) {
    module.def(
        "read_pixels",
        [](const fs::path& file) {
            return toArray([&] {
                const nb::gil_scoped_release release;
                return readPixels(file);
            }());
        },
        "file"_a);
    module.def(
        "write_pixels",
        [](const fs::path& file, const PictureArray& picture, const DisplayOptions& display) {
            const nb::gil_scoped_release release;
            writePixels(file, toPixels(picture), display);
        },
        "file"_a, "picture"_a, "display"_a);
    module.def(
        "encode_png",
        [](const PictureArray& picture, const DisplayOptions& display) {
            const std::string png = encodePng(toPixels(picture), display);
            return nb::bytes(png.data(), png.size());
        },
        "picture"_a, "display"_a);
}

void bindJobs(nb::module_& module) {
    module.def(
        "render_files",
        [](const Engine& engine, const SceneSource& source, const RenderJobOptions& options, nb::handle observer) {
            return observed(observer, [&](const Monitor& monitor) {
                return RenderJob(engine, source, options, {}, monitor).run(monitor).files;
            });
        },
        "engine"_a, "source"_a, "options"_a, "observer"_a);
    module.def(
        "paint",
        [](const Engine& engine, const fs::path& file, const std::vector<Override>& inputs, int width, int height,
           double time, nb::handle observer) {
            return toArray(observed(observer, [&](const Monitor& monitor) {
                ImageShader shader(engine, file);
                for (const Override& input : inputs)
                    shader.set(input);
                shader.run(width, height, time, monitor);
                return shader.picture();
            }));
        },
        "engine"_a, "file"_a, "inputs"_a, "width"_a, "height"_a, "time"_a, "observer"_a);
    module.def(
        "merge_renders",
        [](const std::vector<fs::path>& parts, const fs::path& output) { return mergeRenders(parts, output).samples; },
        "parts"_a, "output"_a, nb::call_guard<nb::gil_scoped_release>());
    module.def(
        "check_shapes",
        [](const Engine& engine, const SceneSource& source, const CheckOptions& options, nb::handle observer) {
            return observed(observer,
                            [&](const Monitor& monitor) { return checkShapes(engine, source, options, monitor); });
        },
        "engine"_a, "source"_a, "options"_a, "observer"_a);
    module.def(
        "reconstruct",
        [](const Engine& engine, const fs::path& dataset, const ReconstructOptions& options, nb::handle observer) {
            return observed(observer,
                            [&](const Monitor& monitor) { return reconstruct(engine, dataset, options, monitor); });
        },
        "engine"_a, "dataset"_a, "options"_a, "observer"_a);
}

} // namespace
} // namespace isograd::python

NB_MODULE(_core, module) { // NOLINT: the macro's own code.
    using namespace isograd::python;
    // Python does not promise to free what is still there at its exit, such as the default engine.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(raiseInPython);
    bindOptions(module);
    bindMeshes(module);
    bindResults(module);
    bindEngine(module);
    bindPictures(module);
    bindJobs(module);
    bindScene(module);
}
