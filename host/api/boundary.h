#pragma once

// What the public classes share on their way to the layers below.

#include "base/error.h"
#include "image/image.h"
#include "isograd/isograd.h"
#include "program/context.h"

#include <new>

namespace isograd {

struct Engine::State : Context {
    using Context::Context;
};

/// Calls `work`, and lets out only the exceptions that the public headers name.
template <typename Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw Error(Error::Cause::Input, error.what());
    } catch (const std::logic_error& error) {
        throw Error(Error::Cause::Input, error.what());
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw Error(Error::Cause::System, error.what());
    }
}

Pixels toPixels(const Image& image);

/// Throws InputError if the number of values does not suit the size.
Image toImage(const Pixels& pixels);

} // namespace isograd
