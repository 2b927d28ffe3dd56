#pragma once

#include "compiler/compiler.h"
#include "gpu/device.h"

#include <atomic>
#include <mutex>
#include <optional>

namespace isograd {

/// A device and a compiler: what every job needs. Make one, and pass it by reference.
class Context {
public:
    enum class Opening { Now, AtFirstUse };

    explicit Context(DeviceOptions deviceOptions = {}, const CompilerOptions& compilerOptions = {},
                     Opening opening = Opening::Now)
        : compiler_(compilerOptions), deviceOptions_(std::move(deviceOptions)) {
        if (opening == Opening::Now)
            device();
    }

    Device& device() {
        const std::scoped_lock lock(opening_);
        return device_ ? *device_ : device_.emplace(deviceOptions_);
    }
    Compiler& compiler() { return compiler_; }

    /// Seconds spent so far on reflecting, compiling and making pipelines, added up over threads.
    double compileSeconds() const { return compiler_.seconds() + pipelineSeconds_; }
    void addPipelineSeconds(double seconds) { pipelineSeconds_ += seconds; }

private:
    Compiler compiler_;
    DeviceOptions deviceOptions_;
    std::mutex opening_;
    std::optional<Device> device_;
    std::atomic<double> pipelineSeconds_ = 0;
};

} // namespace isograd
