#include "diff/gradient_rows.h"

#include "codegen/scene_features.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {

std::vector<Parameter> parametersOf(const Scene& scene, const std::vector<Value>& values) {
    std::vector<Parameter> parameters;
    for (const Value& value : values) {
        const bool isTensor = value.field->kind == FieldKind::Tensor;
        if (value.field->kind != FieldKind::Float && !isTensor)
            throw InputError(fmt::format("{} is not a float, so it has no derivative", value.path));
        if (!value.differentiable)
            throw InputError(fmt::format("{} is declared no_diff or const, so it has no derivative", value.path));
        for (uint32_t word = value.word; !isTensor && word < value.word + value.count; ++word) {
            Parameter& words = parameters.emplace_back(1, word);
            for (const FitView& view : scene.fit ? scene.fit->views : std::vector<FitView>{}) {
                if (std::ranges::count(view.inheritedWords, word - scene.camera.word()) > 0)
                    words.push_back(view.camera.word() + word - scene.camera.word());
            }
        }
    }
    return parameters;
}

std::vector<TrackedTensor> tensorsOf(const Scene& scene, const std::vector<Value>& values) {
    std::vector<TrackedTensor> tensors;
    for (const Value& value : values) {
        if (value.field->kind != FieldKind::Tensor ||
            std::ranges::count(tensors, scene.tensorIndex(value), &TrackedTensor::index) > 0)
            continue;
        TrackedTensor& tensor = tensors.emplace_back(TrackedTensor{scene.tensorIndex(value), {}});
        for (const Value& name : value.field == &texelsField() ? scene.namesOfTensor(value) : std::vector{value})
            tensor.words.push_back(name.word);
    }
    return tensors;
}

Kernel derivativeKernel(const Program& program, const std::string& module, const std::string& entryPoint,
                        bool tracksTensors) {
    CompileRequest request{.module = module,
                           .entryPoint = entryPoint,
                           .generated = {{"scene_features", generateSceneFeatures(program.scene(), true)}}};
    if (const DeviceInfo& device = program.context().device().info(); tracksTensors)
        request.generated["device_features"] =
            generateDeviceFeatures({device.hasBufferAddresses, device.hasFloatAtomics, device.hasSubgroupSums});
    return program.kernel(std::move(request));
}

std::vector<int32_t> slotsOf(const Scene& scene, const std::vector<Parameter>& parameters,
                             const std::vector<TrackedTensor>& tensors) {
    constexpr int32_t kFirstTensor = -2;
    std::vector<int32_t> slots(scene.parameters.size(), -1);
    for (const TrackedTensor& tensor : tensors)
        for (const uint32_t word : tensor.words)
            slots.at(word) = kFirstTensor - static_cast<int32_t>(tensor.index);
    for (size_t slot = 0; slot < parameters.size(); ++slot) {
        for (const uint32_t word : parameters[slot])
            slots.at(word) = static_cast<int32_t>(slot);
    }
    return slots;
}

RowSummer::RowSummer(Context& context)
    : device_(context.device()), kernel_(context, CompileRequest{.module = "kernels.sum_rows"}) {}

double RowSummer::addTo(std::span<double> sums, const Buffer& rows, uint32_t rowCount) {
    if (sums.empty())
        return 0;
    constexpr uint32_t kParts = 256;
    const size_t count = sums.size() * kParts;
    if (partialSums_.size() < count * sizeof(float))
        partialSums_ = Buffer(device_, count * sizeof(float), "the derivatives");
    kernel_.bind("gradientRows", rows).bind("partialSums", partialSums_);
    const double seconds =
        kernel_.set("rowCount", rowCount).set("partCount", kParts).run(kParts, static_cast<uint32_t>(sums.size()));
    const auto parts = partialSums_.download<float>(count);
    for (size_t i = 0; i < count; ++i)
        sums[i / kParts] += parts[i];
    return seconds;
}

} // namespace isograd
