#pragma once

#include <string>

namespace isograd {

/// An optional library that is loaded at run time. It is never closed, since such libraries leave threads behind.
class SharedLibrary {
public:
    /// `Global` offers its symbols to libraries that are loaded later, such as its own plug-ins.
    enum class Visibility { Local, Global };

    explicit SharedLibrary(const std::string& name, Visibility visibility = Visibility::Local);

    /// Whether it could be loaded.
    explicit operator bool() const { return handle_ != nullptr; }
    /// Null if there is no such symbol.
    void* find(const char* symbol) const;

    /// Why this thread's last loading or finding failed.
    static std::string lastError();

private:
    void* handle_;
};

} // namespace isograd
