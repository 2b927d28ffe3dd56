#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace isograd {

/// Functions in SPIR-V, to take the place of placeholders in kernels.
class FunctionLibrary {
public:
    /// Takes from a kernel the `[noinline]` functions whose names start with `prefix`. There is no result if they
    /// depend on more than their arguments, such as a buffer or a `static` variable that the kernel set up, or use
    /// SPIR-V that the linker does not know.
    static std::optional<FunctionLibrary> from(const std::vector<uint32_t>& kernel, std::string_view prefix);

    /// Replaces each such function of another kernel. Throws InputError if the library has none of its name and type.
    std::vector<uint32_t> linkInto(const std::vector<uint32_t>& kernel) const;

private:
    FunctionLibrary(std::vector<uint32_t> spirv, std::string_view prefix) : spirv_(std::move(spirv)), prefix_(prefix) {}

    std::vector<uint32_t> spirv_;
    std::string prefix_;
};

} // namespace isograd
