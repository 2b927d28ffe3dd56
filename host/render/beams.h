#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace isograd {

/// As in slang/kernels/photons.slang.
struct Beam {
    uint32_t before = 0;
    uint32_t probability = 0;
    uint32_t firstPair = 0;
    uint32_t pairCount = 0;
    glm::vec2 low{0};
    float size = 1;
    float padding = 0;
};

/// Divides all the photons that could be sent into beams, and learns how often to choose each.
class Beams {
public:
    /// For so many pairs of an emitter and a caster, all equally likely.
    explicit Beams(uint32_t pairs);

    /// Favours beams by what trials have found in each, and divides those that are then likely. None is ever ruled out.
    void learn(std::span<const double> importances);

    /// Their probabilities add up to 2^32.
    std::vector<Beam> table() const;

    size_t size() const { return beams_.size(); }

private:
    struct Weighted {
        Beam beam;
        double probability = 0;
    };

    void addDivided(const Weighted& whole);

    uint32_t pairs_;
    std::vector<Weighted> beams_;
};

} // namespace isograd
