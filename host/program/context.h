#pragma once

#include "compiler/compiler.h"
#include "gpu/device.h"
#include "linking/template_store.h"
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

    /// All callers with one purpose get the same one, which is freed when the last lets go of it.
    std::shared_ptr<Scratch> scratch(const std::string& purpose) {
        const std::scoped_lock lock(opening_);
        std::shared_ptr<Scratch> shared = scratches_[purpose].lock();
        if (!shared)
            scratches_[purpose] = shared = std::make_shared<Scratch>(purpose);
        return shared;
    }

    /// Scenes share one, unless the library's files have changed between them.
    std::shared_ptr<TemplateStore> templates(const std::shared_ptr<const Catalog>& catalog) {
        const std::scoped_lock lock(templatesMutex_);
        if (!templates_ || !templates_->serves(*catalog))
            templates_ = std::make_shared<TemplateStore>(compiler_, catalog);
        return templates_;
    }

    /// Seconds spent so far on reflecting, compiling and making pipelines, added up over threads.
    double compileSeconds() const { return compiler_.seconds() + pipelineSeconds_; }
    void addPipelineSeconds(double seconds) { pipelineSeconds_ += seconds; }

private:
    Compiler compiler_;
    DeviceOptions deviceOptions_;
    std::mutex opening_;
    std::optional<Device> device_;
    std::map<std::string, std::weak_ptr<Scratch>> scratches_;
    std::mutex templatesMutex_;
    std::shared_ptr<TemplateStore> templates_;
    std::atomic<double> pipelineSeconds_ = 0;
};

} // namespace isograd
