#pragma once

#include "compiler/compiler.h"
#include "gpu/device.h"
#include "program/scratch.h"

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

    /// All callers get the same one, which is freed when the last lets go of it.
    std::shared_ptr<Scratch> scratch() {
        const std::scoped_lock lock(opening_);
        std::shared_ptr<Scratch> shared = scratch_.lock();
        if (!shared)
            scratch_ = shared = std::make_shared<Scratch>();
        return shared;
    }

    /// Seconds spent so far on reflecting, compiling and making pipelines, added up over threads.
    double compileSeconds() const { return compiler_.seconds() + pipelineSeconds_; }
    void addPipelineSeconds(double seconds) { pipelineSeconds_ += seconds; }

private:
    Compiler compiler_;
    DeviceOptions deviceOptions_;
    std::mutex opening_;
    std::optional<Device> device_;
    std::weak_ptr<Scratch> scratch_;
    std::atomic<double> pipelineSeconds_ = 0;
};

} // namespace isograd
