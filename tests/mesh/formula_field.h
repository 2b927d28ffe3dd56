#pragma once

#include "mesh/distance_field.h"

#include <glm/glm.hpp>

#include <functional>

namespace isograd::test {

using Formula = std::function<double(glm::dvec3)>;

/// A field on the host, which lets the mesher be tried on many shapes and on faulty ones with no kernel to compile.
class FormulaField final : public DistanceField {
public:
    explicit FormulaField(Formula formula) : formula_(std::move(formula)) {}

    std::vector<float> distances(std::span<const glm::vec3> points) override {
        pointsAsked += points.size();
        std::vector<float> values;
        for (const glm::dvec3 point : points)
            values.push_back(static_cast<float>(formula_(point)));
        return values;
    }

    std::vector<FieldSample> samples(std::span<const glm::vec3> points) override {
        pointsAsked += points.size();
        std::vector<FieldSample> values;
        for (const glm::dvec3 point : points) {
            constexpr double kStep = 1e-10;
            const double value = formula_(point);
            const glm::dmat3 steps(kStep);
            const glm::dvec3 ahead(formula_(point + steps[0]), formula_(point + steps[1]), formula_(point + steps[2]));
            values.push_back({(ahead - value) / kStep, static_cast<float>(value)});
        }
        return values;
    }

    std::size_t pointsAsked = 0;

private:
    Formula formula_;
};

inline double boxDistance(glm::dvec3 point, glm::dvec3 halfSize) {
    const glm::dvec3 q = glm::abs(point) - halfSize;
    return glm::length(glm::max(q, 0.0)) + std::min(std::max({q.x, q.y, q.z}), 0.0);
}

inline double torusDistance(glm::dvec3 point, double major, double minor) {
    return glm::length(glm::dvec2(glm::length(glm::dvec2(point.x, point.z)) - major, point.y)) - minor;
}

} // namespace isograd::test
