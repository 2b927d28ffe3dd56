#pragma once

// What the public classes share on their way to the layers below.

#include "base/cancellation.h"
#include "base/warnings.h"
#include "image/image.h"
#include "isograd/engine.h"
#include "isograd/error.h"
#include "isograd/monitor.h"
#include "isograd/pixels.h"
#include "program/context.h"

#include <new>

namespace isograd {

struct Engine::State : Context {
    using Context::Context;
};

struct EngineAccess {
    static std::shared_ptr<Context> context(const Engine& engine) { return engine.state_; }
};

/// Calls `work`, and lets out only the exceptions that the public headers name.
template <typename Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::logic_error& error) {
        throw InputError(error.what());
    } catch (const std::exception& error) {
        throw SystemError(error.what());
    }
}

/// The same for work that the monitor can cancel.
template <typename Work>
auto guarded(const Monitor& monitor, Work work) {
    const CancellationScope scope(monitor.stop);
    const WarningScope warnings(monitor);
    return guarded(work);
}

/// Throws an InputError unless the page can be written, or none is wanted.
void requireReportFile(const std::filesystem::path& page);

/// Throws an InputError that calls the numbers `what`.
void requireFinite(std::span<const float> numbers, std::string_view what);

Pixels toPixels(const Image& image, std::vector<float> alpha = {});

/// Throws InputError if the number of values does not suit the size.
Image toImage(const Pixels& pixels);

} // namespace isograd
