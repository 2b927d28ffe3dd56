#pragma once

#include <slang.h>

#include <memory>
#include <string_view>

namespace isograd {

/// One reference to an object of Slang's.
template <typename T>
class Owned {
public:
    Owned() = default;
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { reset(); }

    /// For a call that hands back a new reference.
    T** out() {
        reset();
        return &object_;
    }

    T* get() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }

private:
    void reset() {
        if (object_ != nullptr)
            object_->release();
        object_ = nullptr;
    }

    T* object_ = nullptr;
};

inline std::string_view bytesOf(const Owned<ISlangBlob>& blob) {
    if (blob.get() == nullptr)
        return {};
    return {static_cast<const char*>(blob->getBufferPointer()), blob->getBufferSize()};
}

/// Slang gives null for what has no name.
inline std::string nameOf(auto* reflected) {
    const char* name = reflected->getName();
    return name != nullptr ? name : "";
}

} // namespace isograd
