#pragma once

#include "glsl/find_field.h"
#include "glsl/listing.h"

namespace isograd::glsl {

/// The pass whose field is the likeliest, or that has this function. Throws an InputError that lists the candidates if
/// there is none.
Listing choosePass(const ShaderFile& shader, const std::string& function);

/// The same among that pass's functions. It also throws if two are equally likely.
Candidate chooseField(const Module& module, const Listing& listing, const std::string& function);

} // namespace isograd::glsl
