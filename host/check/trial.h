#pragma once

#include "check/differences.h"
#include "check/report.h"
#include "check/survey.h"

namespace isograd {

/// One shape at one set of values, and what has been measured of it.
struct Trial {
    ShapeProbe& probe;
    const Scene& scene;
    const Object& object;
    ShapeReport& report;
    SeededRandom random;
    /// How many points of each kind to test.
    int effort = 0;
    /// Empty at the shape's own values.
    std::vector<Reading> seeded;

    Survey survey;
    /// At the survey's `near` points, and then at those `around`.
    std::vector<GradientSample> samples;

    /// Adds a finding to the report, unless that has one of its kind which says as much.
    void add(Finding finding);

    /// Rendering takes no derivative this near the surface; see `standoffAt` in engine/geometry/surface.slang.
    bool isWithinStandoff(const GradientSample& sample) const {
        return std::abs(sample.distance) < 2e-5F * survey.size() * glm::length(sample.central());
    }
};

// The parts of a check. Each adds its findings and figures to the trial's report.

void checkSurface(Trial& trial);
void checkGradients(Trial& trial);
void checkParameters(Trial& trial);
void checkSlope(Trial& trial);
/// Overridden `bounds` and `intersect`.
void checkClaims(Trial& trial);
void drawPictures(Trial& trial);

/// Counts the points at which something is wrong, and keeps the worst.
struct Worst {
    int count = 0;
    float badness = 0;
    size_t index = 0;

    /// A point whose badness is not above 0 is fine.
    void offer(float pointBadness, size_t pointIndex) {
        count += pointBadness > 0 ? 1 : 0;
        if (pointBadness > badness) {
            badness = pointBadness;
            index = pointIndex;
        }
    }

    /// Differences can be fooled at a stray point, by a crease that they straddle evenly. A fault shows at more.
    bool isRepeated() const { return count >= 3; }
};

inline Reading reading(std::string name, glm::vec3 v) {
    return {std::move(name), {v.x, v.y, v.z}};
}

inline Reading reading(std::string name, float number) {
    return {std::move(name), {number}};
}

/// Forward and reverse mode may differ by this share of a derivative, which allows for rounding in long loops.
constexpr float kModeTolerance = 1e-3F;

constexpr const char* kModesMend = "If a function has a [ForwardDerivative] and a [BackwardDerivative], make them "
                                   "agree. If not, mark loops [ForceUnroll]: Slang can get their derivatives wrong.";

} // namespace isograd
