#pragma once

#include "check/probe.h"

#include <array>

namespace isograd {

/// What distances alone say about one derivative at one point. Steps of two sizes are taken to both sides. Where the
/// field is smooth the four slopes agree; at a crease they do not, and the true ones lie between them.
struct Difference {
    float low = 0;
    float high = 0;
    float central = 0;
    /// The slopes over a step so short that it is mostly noise. They tell detail that the others step over.
    std::array<float, 2> fine{};
    /// What rounding may have added to `low` and `high`.
    float noise = 0;
    /// How far much longer steps are from `central`, up to what a device's coarsest `sin` could explain.
    float doubt = 0;

    float spread() const { return high - low; }
    /// In these two, `typical` is the size that such a derivative has. A slope that is not finite is a crease.
    bool isCrease(float typical) const;
    /// By how much a derivative misses the slopes, beyond all that could excuse it; 0 if it may be right.
    float excess(float derivative, float typical) const;
    /// The size that the true derivative has at least.
    float least() const;
};

struct DifferenceQuery {
    /// Its shift is the usual step.
    Probe probe;
    /// The variable's value, and the distance there.
    float value = 0;
    float distance = 0;
    /// The size of the numbers from which the shape computes a distance.
    float scale = 0;
};

std::vector<Difference> measureDifferences(ShapeProbe& probe, const std::vector<DifferenceQuery>& queries);

/// The gradient at a point, in all three ways.
struct GradientSample {
    glm::vec3 p{};
    float distance = 0;
    glm::vec3 reverse{};
    glm::vec3 forward{};
    std::array<Difference, 3> differences;
    /// How far the slope in a direction between the axes is from what they foretell. Where three faces tie, the
    /// field can be straight along every axis and still have a crease.
    float obliqueMiss = 0;

    glm::vec3 central() const;
    bool isFinite() const;
    bool isCrease() const;
    /// The slope that the field has here at least, whatever autodiff says.
    float leastSlope() const;
};

/// `size` is the shape's.
std::vector<GradientSample> measureGradients(ShapeProbe& probe, const std::vector<glm::vec3>& points, float size);

} // namespace isograd
