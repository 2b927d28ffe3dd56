#pragma once

#include <stdexcept>
#include <string>

namespace isograd {

/// What the library throws, besides std::bad_alloc. The message is complete enough to show as it is.
///
///     try {
///         scene.set("objects.ball.shape.raduis", 0.7);
///     } catch (const isograd::Error& error) {
///         std::cerr << error.what(); // ...Sphere has no field 'raduis'; did you mean 'radius'?
///     }
class Error : public std::runtime_error {
public:
    enum class Cause {
        Input, ///< Something that it was given is wrong. The object that threw is as it was before the call.
        System ///< The device or the system failed. After a lost device, only a new Engine works.
    };

    Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}

    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

} // namespace isograd
