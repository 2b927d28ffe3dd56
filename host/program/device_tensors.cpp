#include "program/device_tensors.h"

#include "codegen/generate.h"
#include "isograd/error.h"
#include "program/kernel_source.h"
#include "program/needs.h"
#include "program/texels.h"

#include <fmt/core.h>
#include <glm/vec4.hpp>

#include <bit>
#include <cfloat>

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

DeviceTensors::DeviceTensors(Context& context, const Scene& scene, Texels* texels)
    : context_(context), texels_(texels), slots_(scene.tensors.size()),
      table_(context.device(), slots_.size() * sizeof(TensorEntry), "the tensors"), meshes_(context, scene) {
    for (size_t i = 0; texels != nullptr && i < scene.images.size(); ++i) {
        const TensorUse& tensor = scene.tensors[scene.images[i].tensor];
        Slot& slot = slots_[scene.images[i].tensor];
        slot = {.hash = hashOf(scene, tensor), .shape = texels->shape(i), .image = {{i, scene.images[i], tensor}}};
        slot.image->use.tensor = 0;
    }
}

void DeviceTensors::refresh(const Scene& scene) {
    meshes_.refresh(scene);
    for (size_t i = 0; i < slots_.size(); ++i) {
        const TensorUse& tensor = scene.tensors[i];
        Slot& slot = slots_[i];
        const uint64_t hash = hashOf(scene, tensor);
        if (slot.hash == hash || (tensor.isTexels() && !slot.image))
            continue;
        slot.hash.reset();
        if (tensor.isTexels()) {
            replaceTexels(i, tensor);
            slot.hash = hash;
            continue;
        }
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
    TensorEntry entry{slot.entries ? slot.entries.address() : 0, slot.derivatives ? slot.derivatives.address() : 0};
    std::ranges::copy(slot.shape, &entry.shape.x);
    table_.upload(std::span(&entry, 1), index * sizeof(TensorEntry));
}

void DeviceTensors::sampleStart(const Scene& scene, size_t index) {
    const TensorUse& tensor = scene.tensors[index];
    const std::vector<const Layout*> types =
        tensor.from ? std::vector{tensor.from->layout} : std::vector<const Layout*>();
    CompiledKernel compiled = context_.compiler().compile(withUsersCode(
        {.module = "kernels.sample_start", .generated = {{"start_shapes", generateStartShapes(scene, types)}}}, scene));
    compiled.spirv = leanCode(compiled.spirv, kAllSceneNeeds, context_.device().info());
    Kernel kernel(context_, std::move(compiled));
    Buffer parameters(context_.device(), (scene.parameters.size() + kWordsPerQuad * kPaddingQuads) * sizeof(float));
    parameters.upload(scene.parameters);
    if (texels_ != nullptr)
        texels_->bind(kernel);
    else if (Texels::areReadBy(kernel))
        Texels(context_.device(), scene.images, scene.tensors).bind(kernel);
    bind(kernel);
    kernel.bind("parameters", parameters)
        .set("size", gridSize(scene, tensor))
        .set("tensor", static_cast<uint32_t>(index))
        .set("quad", tensor.from ? tensor.from->quad : 0);
    runForEntries(kernel, entryCount(slots_[index].shape));
}

void DeviceTensors::replaceTexels(size_t index, const TensorUse& tensor) {
    Slot& slot = slots_[index];
    ImageSlot& image = slot.image.value();
    image.tensor = tensor;
    if (slot.entries || !image.use.isEnvironment)
        uploadTexels(index, image);
    // A sky's sampling table is built on the host.
    if (image.use.isEnvironment)
        texels_->replaceSky(image.index, readTexels(image.use, {&image.tensor, 1}));
    else
        levels().pack(image.index, kImageLevels, slot.entries, image.peak);
}

void DeviceTensors::uploadTexels(size_t index, ImageSlot& image) {
    const TensorValues read = image.tensor.given ? TensorValues() : tensorOf(readTexels(image.use, {&image.tensor, 1}));
    const TensorValues& values = image.tensor.given ? *image.tensor.given : read;
    Slot& slot = slots_[index];
    if (values.shape != slot.shape)
        throw InputError(fmt::format("{}: the image has changed its size since it was loaded", image.use.location));
    if (!slot.entries)
        slot.entries = Buffer(context_.device(), count(index) * sizeof(float), "an image's texels");
    slot.entries.upload(values.values);
    image.peak = std::ranges::max(values.values);
}

TexelLevels& DeviceTensors::levels() {
    return levels_ ? *levels_ : levels_.emplace(context_, *texels_);
}

Buffer& DeviceTensors::entries(size_t index) {
    Slot& slot = slots_[index];
    if (slot.image && !slot.entries)
        uploadTexels(index, *slot.image);
    return slot.entries;
}

void DeviceTensors::showEntries(size_t index) {
    // Room to grow costs no precision. A sky's other levels are only for the preview, and its table stays valid.
    constexpr float kHeadroom = 1024;
    if (const std::optional<ImageSlot>& image = slots_[index].image)
        levels().pack(image->index, image->use.isEnvironment ? 1 : kImageLevels, entries(index),
                      std::min(kHeadroom * std::max(image->peak, 1.0F), FLT_MAX));
}

void DeviceTensors::bind(Kernel& kernel) const {
    kernel.bind("tensors", table_, IfMissing::Ignore);
    meshes_.bind(kernel);
}

Buffer& DeviceTensors::derivatives(size_t index) {
    Slot& slot = slots_[index];
    if (!slot.derivatives) {
        const size_t bytes = slot.image ? bytesOf(texels_->levels(slot.image->index)) : slot.entries.size();
        slot.derivatives = Buffer(context_.device(), bytes, "a tensor's derivatives");
        uploadEntry(index);
    }
    return slot.derivatives;
}

Buffer& DeviceTensors::gradient(size_t index) {
    if (const std::optional<ImageSlot>& image = slots_[index].image)
        levels().gather(image->index, derivatives(index));
    return derivatives(index);
}

TensorValues DeviceTensors::download(size_t index) {
    return {slots_[index].shape, entries(index).download<float>()};
}

void sampleStarts(Context& context, Scene& scene) {
    const auto needsSampling = [](const TensorUse& tensor) {
        return !tensor.given && !tensor.fill && !tensor.isTexels();
    };
    if (std::ranges::none_of(scene.tensors, needsSampling))
        return;
    DeviceTensors sampled(context, scene);
    sampled.refresh(scene);
    for (size_t i = 0; i < scene.tensors.size(); ++i)
        if (needsSampling(scene.tensors[i]))
            scene.tensors[i].give(sampled.download(i), scene.name());
}

} // namespace isograd
