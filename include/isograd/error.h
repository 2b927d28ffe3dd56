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
        Input,    ///< Something that it was given is wrong. The object that threw is as it was before the call.
        System,   ///< The device or the system failed. After a lost device, only a new Engine works.
        Cancelled ///< A Monitor asked the work to stop. The object that threw can be used again.
    };

    Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}

    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

/// A scene, a module, a file's name or an option is wrong. The program exits with status 2.
class InputError : public Error {
public:
    explicit InputError(const std::string& message) : Error(Cause::Input, message) {}
};

/// There is no driver, no memory or no room on the disk. The program exits with status 3.
class SystemError : public Error {
public:
    explicit SystemError(const std::string& message) : Error(Cause::System, message) {}
};

class Cancelled : public Error {
public:
    Cancelled() : Error(Cause::Cancelled, "the work was cancelled") {}
};

} // namespace isograd
