#pragma once

#include "mesh/crossings.h"

#include <glm/mat3x3.hpp>

namespace isograd {

/// Where the tangent planes of some crossings meet, in the sense of least squares: the quadratic error function of Ju,
/// Losasso, Schaefer and Warren, "Dual Contouring of Hermite Data", 2002.
class PlaneFit {
public:
    PlaneFit(std::span<const Crossing> crossings, std::span<const std::uint32_t> chosen);

    /// How many directions the planes pin down: 1 on a smooth sheet, 2 along a crease and 3 at a corner.
    int rank() const;

    /// The best point that is reached from the crossings' mean along the `rank` firmest directions.
    glm::vec3 point(int rank) const;

    /// Direction 0 is the firmest, a sheet's normal. Direction 2 is the loosest, along a crease.
    glm::vec3 direction(int index) const { return directions_[index]; }

private:
    glm::vec3 mean_{0};
    glm::vec3 pull_{0};       ///< The right-hand side of the normal equations, about the mean.
    glm::mat3 directions_{1}; ///< The eigenvectors of their matrix,
    glm::vec3 firmness_{0};   ///< and its eigenvalues, from the largest down.
};

} // namespace isograd
