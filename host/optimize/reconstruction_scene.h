#pragma once

// The scene that `isograd reconstruct` fits. It uses nothing that a user's scene cannot.

#include "optimize/photo_survey.h"
#include "scene/scene.h"

namespace isograd {

/// Its first line.
inline constexpr std::string_view kReconstructionHeading = "# Made by `isograd reconstruct`.\n";

struct ReconstructionPlan {
    PhotoSurvey survey;
    /// The scene's own camera stands where this one's did.
    Photograph first;
    int resolution = 0;
    std::optional<int> steps;
    /// The values of `fit.dataset` and `fit.held_out`, as TOML.
    std::string dataset;
    std::string heldOut;
};

std::string reconstructionText(const ReconstructionPlan& plan);

/// The fitted object's colours at points in the world, as the photographs' light shows them on average. A fit cannot
/// tell a bright light from a bright surface, and this product does not depend on how it chose.
std::vector<glm::vec3> reconstructedColors(const Scene& fitted, std::span<const glm::vec3> points);

} // namespace isograd
