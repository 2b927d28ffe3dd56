#pragma once

#include "gpu/paced_dispatch.h"
#include "program/context.h"
#include "program/loop_guard.h"

#include <functional>
#include <optional>

namespace isograd {

/// What to do with a name that the kernel does not declare.
enum class IfMissing { Throw, Ignore };

/// A compute entry point on a device, with its arguments given by name.
///
///     Kernel kernel(context, {.file = "scale.slang"});
///     kernel.bind("values", buffer).set("factor", 2.0F).set("count", count);
///     context.device().submit([&](Commands& commands) { kernel.dispatch(commands, count); });
///
/// Arguments stay until they are replaced, and each dispatch records those of that moment. A copy of a Kernel shares
/// the pipeline and has arguments of its own.
class Kernel {
public:
    Kernel(Context& context, const CompileRequest& request);
    Kernel(Context& context, CompiledKernel compiled);

    /// Runs `spirv`, which has the same parameters, whenever `isNeeded`. Its pipeline is made when that first happens.
    void setFallback(std::vector<uint32_t> spirv, std::function<bool()> isNeeded);

    /// Everything that the entry point uses must be bound before a dispatch. A binding keeps its memory alive.
    Kernel& bind(std::string_view name, const BufferRange& buffer, IfMissing ifMissing = IfMissing::Throw);
    Kernel& bind(std::string_view name, const StorageImage& image, IfMissing ifMissing = IfMissing::Throw);

    /// Sets a push constant or a uniform, whole ("frame") or in part ("frame.size"). Constants start as zeros. The
    /// value must have the size that it has in Slang, less any padding at a struct's end; a bool is widened.
    template <typename T>
    Kernel& set(std::string_view name, const T& value, IfMissing ifMissing = IfMissing::Throw) {
        static_assert(std::is_trivially_copyable_v<T>);
        if constexpr (std::is_same_v<T, bool>)
            return set(name, uint32_t{value}, ifMissing);
        else
            return setBytes(name, std::as_bytes(std::span(&value, 1)), ifMissing);
    }
    Kernel& setBytes(std::string_view name, std::span<const std::byte> bytes, IfMissing ifMissing = IfMissing::Throw);

    /// Records enough groups to cover the threads. The last group may overhang, so the kernel checks its own bounds.
    void dispatch(Commands& commands, uint32_t threadsX, uint32_t threadsY = 1, uint32_t threadsZ = 1) const;

    /// Runs one dispatch in submits that stay short, and returns its seconds on the device.
    double run(uint32_t threadsX, uint32_t threadsY = 1, uint32_t threadsZ = 1) const;

    /// Throws if the driver has cut a dispatch's loops short. `run` does this by itself.
    void checkLoops() const;

    const CompiledKernel& compiled() const { return *compiled_; }

private:
    /// What has been given for one KernelParameter.
    struct Argument {
        std::optional<Resource> resource;
        std::vector<std::byte> constants;
    };

    struct Fallback {
        std::vector<uint32_t> spirv;
        std::function<bool()> isNeeded;
        std::optional<Pipeline> pipeline = {};
    };

    const Pipeline& pipeline() const;
    Kernel& bindResource(std::string_view name, KernelParameter::Kind kind, const Resource& resource,
                         IfMissing ifMissing);

    Device* device_;
    std::shared_ptr<const CompiledKernel> compiled_;
    Pipeline pipeline_;
    std::shared_ptr<Fallback> fallback_;
    /// Only if the kernel calls `reportCutLoops`.
    std::shared_ptr<LoopGuard> loopGuard_;
    std::vector<Argument> arguments_;
    mutable PacedDispatch pace_;
};

} // namespace isograd
