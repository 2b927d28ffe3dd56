#include "program/device_tensors.h"

#include "codegen/generate.h"
#include "isograd/error.h"
#include "program/kernel_source.h"
#include "program/texels.h"

#include <fmt/core.h>
#include <glm/vec4.hpp>

#include <bit>

namespace isograd {
namespace {

/// `Tensor` of slang/isograd/tensor.slang.
struct TensorEntry {
    uint64_t address = 0;
    uint64_t derivatives = 0;
    glm::uvec4 shape{1};
};

} // namespace

double runForEntries(const Kernel& kernel, size_t count) {
    return kernel.run(static_cast<uint32_t>(std::min<size_t>(count, kTensorRow)),
                      static_cast<uint32_t>((count + kTensorRow - 1) / kTensorRow));
}

DeviceTensors::DeviceTensors(Context& context, size_t count)
    : context_(context), slots_(count), table_(context.device(), count * sizeof(TensorEntry), "the tensors") {}

void DeviceTensors::refresh(const Scene& scene) {
    for (size_t i = 0; i < slots_.size(); ++i) {
        const TensorUse& tensor = scene.tensors[i];
        Slot& slot = slots_[i];
        const uint64_t hash = hashOf(scene, tensor);
        if (slot.hash == hash)
            continue;
        slot.hash.reset();
        if (const std::vector<size_t> shape = shapeOf(scene, tensor); shape != slot.shape) {
            if (const std::string reason = whyUnfit(shape, *tensor.field); !reason.empty())
                throw InputError(
                    fmt::format("{}: {}.{} {}", scene.name(), tensor.owner->sceneName, tensor.field->name, reason));
            slot = {.shape = shape,
                    .entries = Buffer(context_.device(), entryCount(shape) * sizeof(float), "a tensor")};
            uploadEntry(i);
        }
        if (tensor.given)
            slot.entries.upload(tensor.given->values);
        else if (tensor.fill)
            slot.entries.fill(std::bit_cast<uint32_t>(*tensor.fill));
        else
            sampleStart(scene, i);
        slot.hash = hash;
    }
}

void DeviceTensors::uploadEntry(size_t index) {
    const Slot& slot = slots_[index];
    TensorEntry entry{slot.entries.address(), slot.derivatives ? slot.derivatives.address() : 0};
    std::ranges::copy(slot.shape, &entry.shape.x);
    table_.upload(std::span(&entry, 1), index * sizeof(TensorEntry));
}

void DeviceTensors::sampleStart(const Scene& scene, size_t index) {
    const TensorUse& tensor = scene.tensors[index];
    const std::vector<const Layout*> types =
        tensor.from ? std::vector{tensor.from->layout} : std::vector<const Layout*>();
    Kernel kernel(context_, withUsersCode({.module = "kernels.sample_start",
                                           .generated = {{"start_shapes", generateStartShapes(scene, types)}}},
                                          scene));
    Buffer parameters(context_.device(), (scene.parameters.size() + kWordsPerQuad * kPaddingQuads) * sizeof(float));
    parameters.upload(scene.parameters);
    const auto isImage = [](const KernelParameter& each) { return each.isUsed && each.name == "imageLevels"; };
    if (std::ranges::any_of(kernel.compiled().parameters, isImage))
        Texels(context_.device(), scene.images).bind(kernel);
    bind(kernel);
    kernel.bind("parameters", parameters)
        .set("size", gridSize(scene, tensor))
        .set("tensor", static_cast<uint32_t>(index))
        .set("quad", tensor.from ? tensor.from->quad : 0);
    runForEntries(kernel, entryCount(slots_[index].shape));
}

void DeviceTensors::bind(Kernel& kernel) const {
    kernel.bind("tensors", table_, IfMissing::Ignore);
}

Buffer& DeviceTensors::derivatives(size_t index) {
    Slot& slot = slots_[index];
    if (!slot.derivatives) {
        slot.derivatives = Buffer(context_.device(), slot.entries.size(), "a tensor's derivatives");
        uploadEntry(index);
    }
    return slot.derivatives;
}

TensorValues DeviceTensors::download(size_t index) const {
    return {slots_[index].shape, slots_[index].entries.download<float>()};
}

void sampleStarts(Context& context, Scene& scene) {
    const auto needsSampling = [](const TensorUse& tensor) { return !tensor.given && !tensor.fill; };
    if (std::ranges::none_of(scene.tensors, needsSampling))
        return;
    DeviceTensors sampled(context, scene.tensors.size());
    sampled.refresh(scene);
    for (size_t i = 0; i < scene.tensors.size(); ++i)
        if (needsSampling(scene.tensors[i]))
            scene.tensors[i].give(sampled.download(i), scene.name());
}

} // namespace isograd
