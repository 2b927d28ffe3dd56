#include "render/beams.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace isograd {
namespace {

/// A likelier beam is divided, until a float could no longer tell its rays apart.
constexpr double kMostProbability = 1.0 / 256;
constexpr float kLeastSize = 1.0F / (1 << 16);

/// A new probability is a mixture of an even share, the old one, and what the trials say.
constexpr double kEvenShare = 0.1;
constexpr double kOldShare = 0.3;

} // namespace

Beams::Beams(uint32_t pairs) : pairs_(pairs) {
    addDivided({{.pairCount = pairs}, 1});
}

void Beams::addDivided(const Weighted& whole) {
    const Beam& beam = whole.beam;
    if (whole.probability <= kMostProbability || beam.size <= kLeastSize) {
        beams_.push_back(whole);
    } else if (beam.pairCount > 1) {
        const uint32_t half = beam.pairCount / 2;
        const double first = whole.probability * half / beam.pairCount;
        addDivided({{.firstPair = beam.firstPair, .pairCount = half}, first});
        addDivided(
            {{.firstPair = beam.firstPair + half, .pairCount = beam.pairCount - half}, whole.probability - first});
    } else {
        for (const glm::vec2 corner : {glm::vec2(0, 0), glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0)}) {
            Beam quarter = beam;
            quarter.size /= 2;
            quarter.low += corner * quarter.size;
            addDivided({quarter, whole.probability / 4});
        }
    }
}

void Beams::learn(std::span<const double> importances) {
    const double total = std::accumulate(importances.begin(), importances.end(), 0.0);
    if (!(total > 0 && std::isfinite(total)))
        return;
    const std::vector<Weighted> old = std::exchange(beams_, {});
    for (size_t i = 0; i < old.size(); ++i) {
        const Beam& beam = old[i].beam;
        const double even = static_cast<double>(beam.size) * beam.size * beam.pairCount / pairs_;
        addDivided({beam, kEvenShare * even + kOldShare * old[i].probability +
                              (1 - kEvenShare - kOldShare) * importances[i] / total});
    }
}

std::vector<Beam> Beams::table() const {
    std::vector<Beam> table;
    // Each has one count for itself, and the last takes what rounding leaves.
    const double shared = 0x1p32 - 2 * static_cast<double>(beams_.size());
    uint32_t before = 0;
    for (const Weighted& each : beams_) {
        Beam& beam = table.emplace_back(each.beam);
        beam.before = before;
        beam.probability =
            table.size() == beams_.size() ? 0 - before : 1 + static_cast<uint32_t>(each.probability * shared);
        before += beam.probability;
    }
    return table;
}

} // namespace isograd
