#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace isograd::glsl {

/// A macro or a global whose value is made of numbers alone, and so could be a parameter.
struct Constant {
    std::string name;
    /// "int", "float", or "vec2" to "vec4".
    std::string type;
    /// In the code.
    std::string_view value;
    int line = 0;
    /// Declared without `const`, so something may assign to it.
    bool isVariable = false;
    /// The global that takes the value's place.
    std::string standIn = {};
};

/// In the code's order. It leaves out macros that an `#if` reads.
std::vector<Constant> findConstants(std::string_view code);

} // namespace isograd::glsl
