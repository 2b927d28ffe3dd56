// What the library hands to Python. Users see most of these as they are.

#include "python/bindings.h"

namespace isograd::python {
namespace {

void bindDescriptions(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "Device", "A Vulkan device.")
        .def_ro("index", &DeviceInfo::index)
        .def_ro("name", &DeviceInfo::name)
        .def_ro("kind", &DeviceInfo::kind, "'discrete GPU', 'integrated GPU', 'virtual GPU', 'software' or 'other'.")
        .def_ro("driver", &DeviceInfo::driver)
        .def_ro("vulkan_version", &DeviceInfo::vulkanVersion)
        .def_ro("why_unusable", &DeviceInfo::whyUnusable, "Empty if isograd can run on it.")
        .def_ro("is_software", &DeviceInfo::isSoftware)
        .def_ro("memory_bytes", &DeviceInfo::memoryBytes)
        .def("__repr__",
             [](const DeviceInfo& self) { return nb::str("<Device {}: {}>").format(self.index, self.name); });
    nb::class_<FieldDescription>(module, "Field", "A field of a type.")
        .def_ro("name", &FieldDescription::name)
        .def_ro("type", &FieldDescription::type)
        .def_ro("default_value", &FieldDescription::defaultValue, "As TOML; empty if there is none.")
        .def_ro("is_required", &FieldDescription::isRequired)
        .def_ro("range", &FieldDescription::range, "The usual values.")
        .def_ro("limits", &FieldDescription::limits, "The valid values.")
        .def_ro("differentiable", &FieldDescription::differentiable)
        .def_ro("doc", &FieldDescription::doc)
        .def("__repr__",
             [](const FieldDescription& self) { return nb::str("<Field {}: {}>").format(self.name, self.type); });
    nb::class_<TypeDescription>(module, "Type", "A type that a scene can name.")
        .def_ro("name", &TypeDescription::name)
        .def_ro("kind", &TypeDescription::kind, "'shape', 'material', 'texture' and so on.")
        .def_ro("doc", &TypeDescription::doc)
        .def_ro("file", &TypeDescription::file)
        .def_ro("line", &TypeDescription::line)
        .def_ro("is_user", &TypeDescription::isUser)
        .def_ro("fields", &TypeDescription::fields)
        .def_ro("obstacle", &TypeDescription::obstacle, "Why no scene can use it; empty if one can.")
        .def("__repr__",
             [](const TypeDescription& self) { return nb::str("<Type {}: {}>").format(self.name, self.kind); });
    nb::class_<NumberType>(module, "NumberType", "What the numbers at a path are.")
        .def_ro("kind", &NumberType::kind)
        .def_ro("shape", &NumberType::shape)
        .def_ro("offset", &NumberType::offset)
        .def_ro("is_tensor", &NumberType::isTensor);
}

void bindChecks(nb::module_& module) {
    nb::class_<CheckFinding>(module, "CheckFinding", "A fault of a shape, or a note on it.")
        .def_ro("object", &CheckFinding::object)
        .def_ro("type", &CheckFinding::type)
        .def_ro("kind", &CheckFinding::kind, "'not-finite', 'wrong-gradient' and so on.")
        .def_ro("fails", &CheckFinding::fails, "False for a note.")
        .def_ro("parameter", &CheckFinding::parameter)
        .def_ro("message", &CheckFinding::message)
        .def_ro("mend", &CheckFinding::mend)
        .def("__repr__",
             [](const CheckFinding& self) { return nb::str("<CheckFinding {}: {}>").format(self.kind, self.message); });
    nb::class_<CheckResult>(module, "CheckResult",
                            "What a check has found. It is true if it passed, and prints as its report.")
        .def_ro("passed", &CheckResult::passed)
        .def_ro("findings", &CheckResult::findings)
        .def_ro("json", &CheckResult::json, "The report with all its figures, as `isograd check --json` prints it.")
        .def("__bool__", [](const CheckResult& self) { return self.passed; })
        .def("__repr__", [](const CheckResult& self) { return decoded(self.text); });
}

} // namespace

void bindResults(nb::module_& module) {
    bindDescriptions(module);
    bindChecks(module);
    nb::class_<RenderStatistics>(module, "RenderStatistics", "What a picture or a derivative cost.")
        .def_ro("device_seconds", &RenderStatistics::deviceSeconds, "By the device's own clock.")
        .def_ro("bad_samples", &RenderStatistics::badSamples, "Dropped, as they were not finite.");
    nb::class_<HeldOutView>(module, "HeldOutView", "How well a fit predicts a view that it has not seen.")
        .def_ro("name", &HeldOutView::name)
        .def_ro("psnr", &HeldOutView::psnr, "In decibels, on sRGB codes.")
        .def_ro("object_psnr", &HeldOutView::objectPsnr, "Inside its mask, if it has one.")
        .def("__repr__", [](const HeldOutView& self) {
            return nb::str("<HeldOutView {}: {:.1f} dB>").format(self.name, self.psnr);
        });
    nb::class_<FitResult>(module, "FitResult", "How a fit went. It is true if the views match their targets.")
        .def_ro("matches", &FitResult::matches)
        .def_ro("parameters", &FitResult::parameters, "The fitted numbers of each path.")
        .def_ro("losses", &FitResult::losses, "At the start, and after each step.")
        .def_ro("courses", &FitResult::courses, "Each single number, at the start and after each step.")
        .def_ro("typical_error", &FitResult::typicalError,
                "The root mean square of relative errors over blocks of pixels.")
        .def_ro("worst_error", &FitResult::worstError)
        .def_ro("held_out", &FitResult::heldOut)
        .def_ro("warnings", &FitResult::warnings)
        .def_ro("seconds", &FitResult::seconds, "By the clock, less compiling.")
        .def("__bool__", [](const FitResult& self) { return self.matches; })
        .def("__repr__", [](const FitResult& self) {
            return nb::str("<FitResult matches={} typical_error={:.3g} parameters={}>")
                .format(self.matches, self.typicalError, self.parameters);
        });
    nb::class_<MeshResult>(module, "MeshResult")
        .def_ro("cell_size", &MeshResult::cellSize)
        .def_ro("objects", &MeshResult::objects)
        .def_ro("mesh", &MeshResult::mesh);
    nb::class_<ReconstructResult>(module, "ReconstructResult")
        .def_ro("fit", &ReconstructResult::fit)
        .def_ro("mesh", &ReconstructResult::mesh);
}

} // namespace isograd::python
