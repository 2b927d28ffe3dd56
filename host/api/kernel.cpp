#include "isograd/kernel.h"

#include "api/boundary.h"
#include "program/kernel.h"

#include <fmt/core.h>

namespace isograd {

struct DeviceBuffer::State {
    std::shared_ptr<Context> context;
    Buffer buffer;
};

DeviceBuffer::DeviceBuffer(const Engine& engine, size_t bytes)
    : state_(guarded([&] {
          return std::make_shared<State>(
              State{EngineAccess::context(engine), Buffer(EngineAccess::context(engine)->device(), bytes)});
      })) {}

size_t DeviceBuffer::size() const {
    return state_->buffer.size();
}

void DeviceBuffer::uploadBytes(std::span<const std::byte> bytes, size_t offset) {
    guarded([&] { state_->buffer.uploadBytes(bytes, offset); });
}

void DeviceBuffer::downloadBytes(std::span<std::byte> bytes, size_t offset) const {
    guarded([&] { state_->buffer.downloadBytes(bytes, offset); });
}

struct ComputeKernel::State {
    std::shared_ptr<Context> context;
    Kernel kernel;
};

ComputeKernel::ComputeKernel(const Engine& engine, const std::filesystem::path& file, const std::string& entryPoint)
    : state_(guarded([&] {
          if (file.empty())
              throw InputError("a kernel needs the name of a Slang file");
          const CompileRequest request{.file = file, .entryPoint = entryPoint};
          return std::make_unique<State>(
              State{EngineAccess::context(engine), Kernel(*EngineAccess::context(engine), request)});
      })) {}

ComputeKernel::ComputeKernel(ComputeKernel&&) noexcept = default;
ComputeKernel& ComputeKernel::operator=(ComputeKernel&&) noexcept = default;
ComputeKernel::~ComputeKernel() = default;

ComputeKernel& ComputeKernel::bind(const std::string& name, const DeviceBuffer& buffer) {
    guarded([&] {
        if (buffer.state_->context != state_->context)
            throw InputError(fmt::format("the buffer for '{}' belongs to another engine than the kernel", name));
        state_->kernel.bind(name, buffer.state_->buffer);
    });
    return *this;
}

ComputeKernel& ComputeKernel::setBytes(const std::string& name, std::span<const std::byte> bytes) {
    guarded([&] { state_->kernel.setBytes(name, bytes); });
    return *this;
}

double ComputeKernel::run(uint32_t threadsX, uint32_t threadsY, uint32_t threadsZ) {
    // One submit, as the user gave it.
    return guarded([&] {
        return state_->context->device().submit(
            [&](Commands& commands) { state_->kernel.dispatch(commands, threadsX, threadsY, threadsZ); });
    });
}

} // namespace isograd
