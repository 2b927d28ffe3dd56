// What Python hands to the library. Each constructor takes all of its struct's members, in their order.

#include "python/bindings.h"

namespace isograd::python {
namespace {

using namespace nb::literals;
using std::string;
using Path = std::filesystem::path;
template <typename T>
using Maybe = std::optional<T>;

/// Far more than a scene may nest, and few enough for the stack. A dict that holds itself ends here.
constexpr int kMostLevels = 256;

/// Takes what `tomllib` gives, and also tuples, paths, meshes, and the numbers, arrays and tensors of other libraries.
SceneData toSceneData(nb::handle value, int level = 0) {
    if (level > kMostLevels)
        throw InputError("the scene's dicts and lists are nested too deeply, or one holds itself");
    if (nb::isinstance<nb::bool_>(value))
        return nb::cast<bool>(value);
    if (PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()))
        return nb::cast<double>(nb::float_(value));
    if (nb::isinstance<nb::str>(value))
        return nb::cast<string>(value);
    if (nb::hasattr(value, "__fspath__"))
        return nb::cast<Path>(value).string();
    if (nb::hasattr(value, "_name_in_memory"))
        return nb::cast<string>(value.attr("_name_in_memory")());
    if (nb::hasattr(value, "tolist"))
        return toSceneData(value.attr("tolist")(), level + 1);
    if (nb::hasattr(value, "items")) {
        SceneData::Table table;
        for (const nb::handle item : value.attr("items")()) {
            if (!nb::isinstance<nb::str>(item[0]))
                throw InputError(string("a scene's keys are strings, and one is ") + nb::repr(item[0]).c_str());
            table.emplace_back(nb::cast<string>(item[0]), toSceneData(item[1], level + 1));
        }
        return table;
    }
    if (!nb::isinstance<nb::list>(value) && !nb::isinstance<nb::tuple>(value))
        throw InputError(string("a scene holds numbers, strings, lists and dicts, not ") + nb::repr(value).c_str());
    SceneData::Array array;
    for (const nb::handle element : value)
        array.push_back(toSceneData(element, level + 1));
    return array;
}

void bindEnums(nb::module_& module) {
    nb::enum_<Aov>(module, "Aov")
        .value("normal", Aov::Normal)
        .value("depth", Aov::Depth)
        .value("albedo", Aov::Albedo)
        .value("object", Aov::Object);
    nb::enum_<DenoiseMethod>(module, "DenoiseMethod")
        .value("builtin", DenoiseMethod::Builtin)
        .value("oidn", DenoiseMethod::Oidn);
    nb::enum_<DerivativeTerm>(module, "DerivativeTerm")
        .value("all", DerivativeTerm::All)
        .value("interior", DerivativeTerm::Interior)
        .value("silhouette", DerivativeTerm::Silhouette)
        .value("shadow", DerivativeTerm::Shadow);
    nb::enum_<Integrator>(module, "Integrator").value("preview", Integrator::Preview).value("path", Integrator::Path);
    nb::enum_<Language>(module, "Language")
        .value("glsl", Language::Glsl)
        .value("hlsl", Language::Hlsl)
        .value("metal", Language::Metal)
        .value("wgsl", Language::Wgsl)
        .value("slang", Language::Slang);
    nb::enum_<LengthUnit>(module, "LengthUnit")
        .value("um", LengthUnit::Micron)
        .value("mm", LengthUnit::Millimeter)
        .value("cm", LengthUnit::Centimeter)
        .value("m", LengthUnit::Meter)
        .value("inch", LengthUnit::Inch)
        .value("ft", LengthUnit::Foot);
    nb::enum_<ToneCurve>(module, "ToneCurve")
        .value("none", ToneCurve::None)
        .value("filmic", ToneCurve::Filmic)
        .value("reinhard", ToneCurve::Reinhard);
    nb::enum_<Message::Level>(module, "MessageLevel")
        .value("info", Message::Level::Info)
        .value("note", Message::Level::Note)
        .value("warning", Message::Level::Warning);
    nb::enum_<NumberType::Kind>(module, "NumberTypeKind")
        .value("float", NumberType::Kind::Float)
        .value("integer", NumberType::Kind::Integer)
        .value("bool", NumberType::Kind::Bool);
}

void bindSources(nb::module_& module) {
    nb::class_<Override>(module, "Override").def(nb::init<string, string, string>(), "path"_a, "value"_a, "origin"_a);
    nb::class_<SceneSource>(module, "SceneSource")
        .def(nb::init<Path>(), "file"_a)
        .def_rw("overrides", &SceneSource::overrides)
        .def_rw("function", &SceneSource::function)
        .def_rw("staged_type", &SceneSource::stagedType);
    module.def(
        "to_toml", [](nb::handle value) { return toSceneData(value).toml(); }, "value"_a.none());
    module.def(
        "source_of", [](nb::handle scene, const Path& file) { return toSceneData(scene).source(file); }, "scene"_a,
        "file"_a);
}

} // namespace

void bindOptions(nb::module_& module) {
    bindEnums(module);
    bindSources(module);
    nb::class_<ToneMapping>(module, "ToneMapping")
        .def(nb::init<float, ToneCurve>(), "exposure"_a, "curve"_a)
        .def_ro("exposure", &ToneMapping::exposure)
        .def_ro("curve", &ToneMapping::curve);
    nb::class_<DisplayOptions>(module, "DisplayOptions")
        .def(nb::init<ToneMapping, Maybe<Aov>, Maybe<string>>(), "tone"_a, "aov"_a.none(), "derivative_by"_a.none());
    nb::class_<Sampling>(module, "Sampling")
        .def(nb::init<Maybe<int64_t>, Maybe<int64_t>, Maybe<std::array<int, 2>>, Maybe<Integrator>>(),
             "samples"_a.none(), "seed"_a.none(), "size"_a.none(), "integrator"_a.none());
    nb::class_<RenderOptions>(module, "RenderOptions")
        .def(nb::init<Sampling, Maybe<Aov>, Maybe<DenoiseMethod>>(), "sampling"_a, "aov"_a.none(), "denoise"_a.none());
    nb::class_<DerivativeOptions>(module, "DerivativeOptions")
        .def(nb::init<Sampling, DerivativeTerm, bool, Maybe<double>>(), "sampling"_a, "term"_a, "by_differences"_a,
             "step"_a.none());
    nb::class_<CheckOptions>(module, "CheckOptions")
        .def(nb::init<string, int, uint64_t, string>(), "object"_a, "variants"_a, "seed"_a, "report"_a);
    nb::class_<BoundingBox>(module, "BoundingBox").def(nb::init<Float3, Float3>(), "low"_a, "high"_a);
    nb::class_<MeshOptions>(module, "MeshOptions")
        .def(nb::init<Maybe<string>, Maybe<int>, Maybe<BoundingBox>, bool, Path, bool, Maybe<double>, Maybe<double>>(),
             "object"_a.none(), "resolution"_a.none(), "bounds"_a.none(), "normals"_a, "output"_a, "colors"_a,
             "tolerance"_a.none(), "time"_a.none());
    nb::class_<ReconstructOptions>(module, "ReconstructOptions")
        .def(nb::init<Path, Maybe<int>, Maybe<BoundingBox>, Maybe<int>, bool>(), "output"_a, "resolution"_a.none(),
             "bounds"_a.none(), "steps"_a.none(), "resumes"_a);
    nb::class_<ExportOptions>(module, "ExportOptions")
        .def(nb::init<Language, Maybe<string>, string, bool>(), "language"_a, "object"_a.none(), "name"_a,
             "shadertoy"_a);
    nb::class_<RenderJobOptions>(module, "RenderJobOptions")
        .def(nb::init<Path, Maybe<Aov>, Maybe<DenoiseMethod>, Maybe<string>, bool, Maybe<double>, Maybe<string>,
                      Maybe<double>, Maybe<int>, double, bool>(),
             "output"_a, "aov"_a.none(), "denoise"_a.none(), "compare"_a.none(), "ignores_compare"_a, "time"_a.none(),
             "frames"_a.none(), "time_limit"_a.none(), "samples_from"_a.none(), "checkpoint_seconds"_a, "resumes"_a);
}

} // namespace isograd::python
