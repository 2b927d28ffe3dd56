#pragma once

#include "diff/differentiator.h"

namespace isograd {

/// A step that suits central differences of this value: small for its size, but large enough to move edges past
/// samples.
float differenceStepFor(const Program& program, const Value& value);

/// The derivative of the path tracer's picture as all numbers of a value move together, from two renders with the same
/// samples, `step` to either side. At one of the value's limits it is one-sided. The program ends as it began,
/// also if `progress` throws.
Image differenceImage(Program& program, const Value& value, float step, const View& view, SampleRange samples,
                      const std::function<void(double)>& progress = {});

} // namespace isograd
