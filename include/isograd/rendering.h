#pragma once

// The options of pictures and of their derivatives.

#include "isograd/pixels.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace isograd {

inline constexpr std::uint32_t kMaxSamples = 1U << 30;

enum class Integrator { Preview, Path };

enum class DenoiseMethod {
    Builtin, ///< An edge-avoiding filter, which never leaves the device.
    Oidn     ///< Open Image Denoise, on the processor.
};

/// Replaces keys of a scene's `[render]` table for one call. Nothing is loaded again.
struct Sampling {
    std::optional<std::int64_t> samples = {};
    std::optional<std::int64_t> seed = {};
    /// Width and height.
    std::optional<std::array<int, 2>> size = {};
    /// A preview of one sample becomes 64 paths, unless `samples` is given.
    std::optional<Integrator> integrator = {};
};

struct RenderOptions {
    Sampling sampling = {};
    std::optional<Aov> aov = {};
    std::optional<DenoiseMethod> denoise = {};
};

/// A scene's `[compare]` table: one strip of the picture for each value of a key.
struct Comparison {
    std::string path;
    /// As `Override` takes them. Words have no quotes, so that these serve as labels too.
    std::vector<std::string> values;
    /// For `Override::origin`.
    std::string origin = "--compare";
};

/// The parts that a picture's derivative is the sum of. docs/theory.md has their equations.
enum class DerivativeTerm {
    All,
    Interior,   ///< Shading, with hits and normals that move.
    Silhouette, ///< Edges that the camera sees, directly or in a mirror.
    Shadow      ///< Edges that light passes on its way to a surface.
};

struct DerivativeOptions {
    Sampling sampling = {};
    DerivativeTerm term = DerivativeTerm::All;
    /// Takes central differences of two renders with one seed, in place of automatic differentiation.
    bool byDifferences = false;
    /// To either side, for differences. The default suits the value's size.
    std::optional<double> step = {};
};

/// What some samples cost, and what went wrong with them.
struct RenderStatistics {
    /// By the device's timestamps, over every pass.
    double deviceSeconds = 0;
    /// Samples that were dropped, as they were not finite.
    std::uint64_t badSamples = 0;
};

} // namespace isograd
