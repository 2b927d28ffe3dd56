#include "scene/layout.h"

#include <fmt/core.h>

#include <cmath>

namespace isograd {
namespace {

/// Integers are stored as floats, which hold every one up to here.
constexpr double kLargestInteger = 1 << 24;

std::string describe(const Interval& limits) {
    if (limits.high >= kOpenEnd)
        return fmt::format("at least {}", limits.low);
    if (limits.low <= -kOpenEnd)
        return fmt::format("at most {}", limits.high);
    return fmt::format("from {} to {}", limits.low, limits.high);
}

} // namespace

uint32_t Field::stride() const {
    return layout != nullptr ? layout->words : components;
}

const Field* Layout::field(std::string_view fieldName) const {
    for (const Field& candidate : fields)
        if (candidate.name == fieldName)
            return &candidate;
    return nullptr;
}

bool Layout::hasFloats(std::string_view fieldName, uint32_t count) const {
    const Field* found = field(fieldName);
    return found != nullptr && found->kind == FieldKind::Float && found->words() == count;
}

std::optional<uint32_t> componentIndex(std::string_view key) {
    for (const std::string_view names : {"xyzw", "rgba", "0123"})
        if (key.size() == 1 && names.find(key[0]) != std::string_view::npos)
            return static_cast<uint32_t>(names.find(key[0]));
    return std::nullopt;
}

std::string whyInvalid(double number, FieldKind kind, const std::optional<Interval>& limits) {
    if (!std::isfinite(number))
        return fmt::format("must be a finite number, not {}", std::isnan(number) ? "NaN" : "infinity");
    if (std::isinf(static_cast<float>(number)))
        return fmt::format("{} is too large for a 32-bit float", number);
    if (kind == FieldKind::Bool && number != 0 && number != 1)
        return fmt::format("must be true or false, not {}", number);
    if (kind != FieldKind::Float && number != std::floor(number))
        return fmt::format("must be a whole number, not {}", number);
    const auto value = static_cast<float>(number);
    if (limits && value > limits->high && limits->high >= kOpenEnd)
        return fmt::format("must be at most {}, not {}", limits->high, value);
    if (limits && (value < limits->low || value > limits->high))
        return fmt::format("must be {}, not {}", describe(*limits), value);
    const double lowest = kind == FieldKind::Int ? -kLargestInteger : 0;
    if (kind != FieldKind::Float && (number < lowest || number > kLargestInteger))
        return fmt::format("must be from {} to {}, not {}", lowest, kLargestInteger, number);
    return {};
}

} // namespace isograd
