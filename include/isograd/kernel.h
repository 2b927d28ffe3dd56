#pragma once

#include "isograd/engine.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace isograd {

/// Memory on a device, for a kernel's `[RW]StructuredBuffer` or `[RW]ByteAddressBuffer`. Copies share the memory.
///
/// Elements are laid out as in std430, where a float3 in an array takes 16 bytes. Use float4, or plain floats.
class DeviceBuffer {
public:
    /// A buffer of zeros.
    DeviceBuffer(const Engine& engine, std::size_t bytes);

    /// A buffer that holds a copy of a vector, an array or a span.
    template <std::ranges::contiguous_range Values>
    DeviceBuffer(const Engine& engine, const Values& values) : DeviceBuffer(engine, std::span(values).size_bytes()) {
        upload(values);
    }

    /// In bytes.
    std::size_t size() const;

    /// Overwrites the start of the buffer.
    template <std::ranges::contiguous_range Values>
    void upload(const Values& values) {
        static_assert(std::is_trivially_copyable_v<std::ranges::range_value_t<Values>>);
        uploadBytes(std::as_bytes(std::span(values)));
    }

    /// As many whole values as the buffer holds.
    template <typename T>
    std::vector<T> download() const {
        static_assert(std::is_trivially_copyable_v<T>);
        std::vector<T> values(size() / sizeof(T));
        downloadBytes(std::as_writable_bytes(std::span(values)));
        return values;
    }

    void uploadBytes(std::span<const std::byte> bytes, std::size_t offset = 0);
    void downloadBytes(std::span<std::byte> bytes, std::size_t offset = 0) const;

private:
    friend class ComputeKernel;

    struct State;
    std::shared_ptr<State> state_;
};

/// A compute entry point of a Slang file, with its arguments given by name. The file may `import isograd;`, and import
/// the files beside it.
///
///     RWStructuredBuffer<float> values;
///     [shader("compute")] [numthreads(64, 1, 1)]
///     void scale(uint3 id: SV_DispatchThreadID, uniform float factor, uniform uint count)
///     {
///         if (id.x < count)
///             values[id.x] *= factor;
///     }
///
///     isograd::DeviceBuffer values(engine, std::vector<float>{1, 2, 3});
///     isograd::ComputeKernel kernel(engine, "scale.slang");
///     kernel.bind("values", values).set("factor", 2.0F).set("count", 3U).run(3);
///     std::vector<float> doubled = values.download<float>();
///
/// Arguments stay until they are replaced. A name that the kernel does not declare is an Error.
class ComputeKernel {
public:
    /// Compiles the file, or finds it in the engine's cache. `entryPoint` may be empty if the file has only one.
    ComputeKernel(const Engine& engine, const std::filesystem::path& file, const std::string& entryPoint = {});

    ComputeKernel(ComputeKernel&&) noexcept;
    ComputeKernel& operator=(ComputeKernel&&) noexcept;
    ~ComputeKernel();

    /// Every buffer that the entry point uses must be bound before a run. The kernel keeps it alive.
    ComputeKernel& bind(const std::string& name, const DeviceBuffer& buffer);

    /// Sets a `uniform`, whole ("frame") or in part ("frame.size"). Those that are never set are zero. The value's
    /// bytes are copied and only their number is checked: give a float for a float, and a std::array for a vector.
    template <typename T>
    ComputeKernel& set(const std::string& name, const T& value) {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>);
        if constexpr (std::is_same_v<T, bool>)
            return set(name, std::uint32_t{value});
        else
            return setBytes(name, std::as_bytes(std::span(&value, 1)));
    }
    ComputeKernel& setBytes(const std::string& name, std::span<const std::byte> bytes);

    /// Runs enough groups to cover these threads, waits for them, and returns their seconds on the device. The last
    /// group may overhang, so the kernel checks its own bounds. A desktop's driver ends a run after about two seconds.
    double run(std::uint32_t threadsX, std::uint32_t threadsY = 1, std::uint32_t threadsZ = 1);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace isograd
