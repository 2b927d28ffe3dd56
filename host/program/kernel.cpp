#include "program/kernel.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

using Kind = KernelParameter::Kind;

bool isConstants(const KernelParameter& parameter) {
    return parameter.kind == Kind::UniformBuffer || parameter.kind == Kind::PushConstants;
}

bool needsSlot(const KernelParameter& parameter) {
    return parameter.isUsed && parameter.kind != Kind::PushConstants;
}

/// Lavapipe compiles a pipeline at its first dispatch. One of no groups keeps that out of the time of real work.
void warmUp(Device& device, const Pipeline& pipeline, const std::vector<BindingSlot>& slots,
            uint32_t pushConstantBytes) {
    const std::array<std::byte, 16> uniforms{};
    std::vector<Resource> resources;
    for (const BindingSlot& slot : slots) {
        if (slot.kind == BindingSlot::Kind::StorageBuffer)
            resources.emplace_back(BufferRange(Buffer(device, 0)));
        else if (slot.kind == BindingSlot::Kind::StorageImage)
            resources.emplace_back(StorageImage(device, 1, 1));
        else
            resources.emplace_back(std::span(uniforms));
    }
    const std::vector<std::byte> pushed(pushConstantBytes);
    device.submit([&](Commands& commands) { commands.dispatch(pipeline, resources, pushed, {0, 0, 0}); });
}

/// The slots, and the bytes of push constants.
std::pair<std::vector<BindingSlot>, uint32_t> layoutOf(const CompiledKernel& kernel) {
    std::vector<BindingSlot> slots;
    uint32_t pushConstantBytes = 0;
    for (const KernelParameter& parameter : kernel.parameters) {
        if (parameter.kind == Kind::PushConstants)
            pushConstantBytes = parameter.size;
        else if (parameter.isUsed)
            slots.push_back({parameter.binding, parameter.kind == Kind::StorageBuffer ? BindingSlot::Kind::StorageBuffer
                                                : parameter.kind == Kind::StorageImage
                                                    ? BindingSlot::Kind::StorageImage
                                                    : BindingSlot::Kind::UniformBuffer});
    }
    return {slots, pushConstantBytes};
}

Pipeline makePipeline(Context& context, const CompiledKernel& kernel) {
    const Stopwatch stopwatch;
    Device& device = context.device();
    const uint64_t threads = uint64_t{kernel.groupSize[0]} * kernel.groupSize[1] * kernel.groupSize[2];
    // Isograd's own kernels have up to 256, which is twice what Vulkan promises.
    if (threads > device.info().maxGroupThreads && threads <= 256)
        throw SystemError(
            fmt::format("a kernel needs {} threads in a group, and {} allows {}; choose another with --device", threads,
                        device.info().name, device.info().maxGroupThreads));
    if (threads == 0 || threads > device.info().maxGroupThreads)
        throw InputError(fmt::format("{}: [numthreads] asks for {} threads in a group, and {} allows 1 to {}",
                                     kernel.entryPoint, threads, device.info().name, device.info().maxGroupThreads));

    const auto [slots, pushConstantBytes] = layoutOf(kernel);
    Pipeline pipeline(device, kernel.spirv, slots, pushConstantBytes, kernel.staysInBounds);
    if (device.info().isSoftware)
        warmUp(device, pipeline, slots, pushConstantBytes);
    context.addPipelineSeconds(stopwatch.seconds());
    return pipeline;
}

std::vector<std::string> namesIn(const CompiledKernel& kernel) {
    std::vector<std::string> names;
    for (const KernelParameter& parameter : kernel.parameters) {
        if (!isConstants(parameter))
            names.push_back(parameter.name);
        for (const ConstantMember& member : parameter.members)
            names.push_back(member.name);
    }
    return names;
}

InputError unknownName(const CompiledKernel& kernel, std::string_view what, std::string_view name) {
    std::vector<std::string> names = namesIn(kernel);
    std::erase(names, name);
    return InputError(fmt::format("{} has no {} '{}'{}", kernel.entryPoint, what, name, didYouMean(name, names)));
}

/// A member's size without the padding after its own last member.
uint32_t unpaddedSize(const KernelParameter& block, const ConstantMember& member) {
    uint32_t end = 0;
    for (const ConstantMember& inner : block.members)
        if (inner.name.starts_with(member.name + "."))
            end = std::max(end, inner.offset + unpaddedSize(block, inner));
    return end > 0 ? end - member.offset : member.size;
}

} // namespace

Kernel::Kernel(Context& context, const CompileRequest& request)
    : Kernel(context, context.compiler().compile(request)) {}

Kernel::Kernel(Context& context, CompiledKernel compiled)
    : device_(&context.device()), compiled_(std::make_shared<CompiledKernel>(std::move(compiled))),
      pipeline_(makePipeline(context, *compiled_)) {
    for (const KernelParameter& parameter : compiled_->parameters)
        arguments_.push_back({.constants = std::vector<std::byte>(parameter.size)});
    const auto isGuard = [](const KernelParameter& each) { return each.isUsed && each.name == "loopGuard"; };
    if (std::ranges::any_of(compiled_->parameters, isGuard)) {
        loopGuard_ = std::make_shared<LoopGuard>(*device_);
        bind("loopGuard", loopGuard_->buffer());
    }
}

void Kernel::setFallback(std::vector<uint32_t> spirv, std::function<bool()> isNeeded) {
    fallback_ = std::make_shared<Fallback>(Fallback{std::move(spirv), std::move(isNeeded)});
}

const Pipeline& Kernel::pipeline() const {
    if (!fallback_ || !fallback_->isNeeded())
        return pipeline_;
    std::optional<Pipeline>& made = fallback_->pipeline;
    if (made)
        return *made;
    const auto [slots, pushConstantBytes] = layoutOf(*compiled_);
    return made.emplace(*device_, fallback_->spirv, slots, pushConstantBytes, compiled_->staysInBounds);
}

Kernel& Kernel::bind(std::string_view name, const BufferRange& buffer, IfMissing ifMissing) {
    return bindResource(name, Kind::StorageBuffer, buffer, ifMissing);
}

Kernel& Kernel::bind(std::string_view name, const StorageImage& image, IfMissing ifMissing) {
    return bindResource(name, Kind::StorageImage, image, ifMissing);
}

Kernel& Kernel::bindResource(std::string_view name, Kind kind, const Resource& resource, IfMissing ifMissing) {
    bool found = false;
    for (size_t i = 0; i < arguments_.size(); ++i)
        if (compiled_->parameters[i].name == name && compiled_->parameters[i].kind == kind) {
            arguments_[i].resource = resource;
            found = true;
        }
    if (!found && ifMissing == IfMissing::Throw)
        throw unknownName(*compiled_, kind == Kind::StorageImage ? "RWTexture2D<float4>" : "buffer", name);
    return *this;
}

Kernel& Kernel::setBytes(std::string_view name, std::span<const std::byte> bytes, IfMissing ifMissing) {
    for (size_t i = 0; i < arguments_.size(); ++i) {
        const KernelParameter& block = compiled_->parameters[i];
        for (const ConstantMember& member : block.members) {
            if (member.name != name)
                continue;
            if (bytes.size() > member.size ||
                (bytes.size() < member.size && bytes.size() < unpaddedSize(block, member)))
                throw InputError(fmt::format("{}: '{}' is a {} of {} bytes, but was given {} bytes",
                                             compiled_->entryPoint, name, member.type, member.size, bytes.size()));
            std::copy(bytes.begin(), bytes.end(), arguments_[i].constants.begin() + member.offset);
            return *this;
        }
    }
    if (ifMissing == IfMissing::Throw)
        throw unknownName(*compiled_, "constant", name);
    return *this;
}

void Kernel::dispatch(Commands& commands, uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ) const {
    std::vector<Resource> resources;
    std::span<const std::byte> pushConstants;
    for (size_t i = 0; i < arguments_.size(); ++i) {
        const KernelParameter& parameter = compiled_->parameters[i];
        const Argument& argument = arguments_[i];
        if (parameter.kind == Kind::PushConstants)
            pushConstants = argument.constants;
        if (!needsSlot(parameter))
            continue;
        if (!isConstants(parameter) && !argument.resource)
            throw InputError(
                fmt::format("{} uses '{}', but nothing is bound to it", compiled_->entryPoint, parameter.name));
        resources.push_back(argument.resource.value_or(std::span(argument.constants)));
    }

    std::array<uint32_t, 3> groups = {threadsX, threadsY, threadsZ};
    for (size_t axis = 0; axis < groups.size(); ++axis)
        groups[axis] = (uint64_t{groups[axis]} + compiled_->groupSize[axis] - 1) / compiled_->groupSize[axis];
    commands.dispatch(pipeline(), resources, pushConstants, groups);
}

double Kernel::run(uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ) const {
    const double seconds = pace_.run(*device_, {threadsX, threadsY, threadsZ}, compiled_->groupSize,
                                     [&](Commands& commands) { dispatch(commands, threadsX, threadsY, threadsZ); });
    checkLoops();
    return seconds;
}

void Kernel::checkLoops() const {
    if (loopGuard_)
        loopGuard_->check();
}

} // namespace isograd
