// Ear clipping, as the polygon is seen along its mean normal.

#include "geometry/polygon.h"

#include <glm/geometric.hpp>

#include <list>
#include <utility>

namespace isograd {
namespace {

/// Tests of ears for each corner. A polygon that needs more is finished unchecked, so that time stays linear.
constexpr std::size_t kEarEffort = 20'000;

class EarClipper {
public:
    EarClipper(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions)
        : positions_(positions), ring_(corners.begin(), corners.end()), effort_(kEarEffort * corners.size()) {
        for (std::size_t i = 1; i + 1 < corners.size(); ++i)
            normal_ += across(corners[0], corners[i], corners[i + 1]);
        for (auto at = ring_.begin(); at != ring_.end(); ++at)
            if (const auto [a, b, c] = earAt(at); turn(a, b, c) <= 0)
                dents_.push_back(b);
    }

    void run(std::vector<Triangle>& triangles) {
        std::size_t refusals = 0;
        for (auto at = after(ring_.begin()); ring_.size() >= 3; at = after(at)) {
            // A polygon that crosses itself may have no ear.
            if (const Triangle ear = earAt(at); ring_.size() == 3 || ++refusals > ring_.size() || isClear(ear)) {
                triangles.push_back(ear);
                // Passing over a corner keeps the triangles from making one thin fan.
                const auto next = after(at);
                ring_.erase(std::exchange(at, next));
                refusals = 0;
            }
        }
    }

private:
    using Place = std::list<std::uint32_t>::iterator;

    Place after(Place at) { return ++at == ring_.end() ? ring_.begin() : at; }
    Triangle earAt(Place at) { return {*std::prev(at == ring_.begin() ? ring_.end() : at), *at, *after(at)}; }

    glm::dvec3 across(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        const glm::dvec3 start = positions_[a];
        return glm::cross(glm::dvec3(positions_[b]) - start, glm::dvec3(positions_[c]) - start);
    }
    double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const { return glm::dot(across(a, b, c), normal_); }

    bool isClear(const Triangle& ear) {
        if (effort_ <= dents_.size())
            return true;
        effort_ -= dents_.size() + 1;
        const auto isInside = [&](std::uint32_t dent) {
            for (int k = 0; k < 3; ++k)
                if (positions_[dent] == positions_[ear[k]] || turn(ear[k], ear[(k + 1) % 3], dent) < 0)
                    return false;
            return true;
        };
        return turn(ear[0], ear[1], ear[2]) > 0 && std::ranges::none_of(dents_, isInside);
    }

    std::span<const glm::vec3> positions_;
    std::list<std::uint32_t> ring_;
    /// Only such corners can lie in an ear.
    std::vector<std::uint32_t> dents_;
    glm::dvec3 normal_{0};
    std::size_t effort_;
};

} // namespace

void triangulatePolygon(std::span<const std::uint32_t> corners, std::span<const glm::vec3> positions,
                        std::vector<Triangle>& triangles) {
    if (corners.size() == 3)
        triangles.push_back({corners[0], corners[1], corners[2]});
    else if (corners.size() > 3)
        EarClipper(corners, positions).run(triangles);
}

} // namespace isograd
