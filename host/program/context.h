#pragma once

#include "compiler/compiler.h"
#include "gpu/device.h"

#include <atomic>

namespace isograd {

/// A device and a compiler: what every job needs. Make one, and pass it by reference.
class Context {
public:
    explicit Context(const DeviceOptions& deviceOptions = {}, const CompilerOptions& compilerOptions = {})
        : compiler_(compilerOptions), device_(deviceOptions) {}

    Device& device() { return device_; }
    Compiler& compiler() { return compiler_; }

    /// Seconds spent so far on reflecting, compiling and making pipelines, added up over threads.
    double compileSeconds() const { return compiler_.seconds() + pipelineSeconds_; }
    void addPipelineSeconds(double seconds) { pipelineSeconds_ += seconds; }

private:
    Compiler compiler_;
    Device device_;
    std::atomic<double> pipelineSeconds_ = 0;
};

} // namespace isograd
