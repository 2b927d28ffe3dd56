#include "platform/shared_library.h"

#include <dlfcn.h>

namespace isograd {

SharedLibrary::SharedLibrary(const std::string& name, Visibility visibility)
    : handle_(dlopen(name.c_str(), RTLD_NOW | (visibility == Visibility::Global ? RTLD_GLOBAL : RTLD_LOCAL))) {}

void* SharedLibrary::find(const char* symbol) const {
    return dlsym(handle_, symbol);
}

std::string SharedLibrary::lastError() {
    const char* error = dlerror();
    return error != nullptr ? error : "";
}

} // namespace isograd
