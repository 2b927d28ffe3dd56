#pragma once

#include <glm/vec3.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace isograd {

/// How many points are worth one trip to the device. The mesher works in batches of about this many.
inline constexpr std::size_t kFieldBatch = std::size_t{1} << 18;

/// Calls `work(first, count)` for runs of at most `batch` items, which keeps the memory for points and answers small.
template <typename Work>
void forEachBatch(std::size_t total, std::size_t batch, Work work) {
    for (std::size_t first = 0; first < total; first += batch)
        work(first, std::min(batch, total - first));
}

struct FieldSample {
    glm::vec3 gradient;
    float distance;
};

/// A solid as the mesher sees it: a function that is negative inside, asked about many points at a time. It need not be
/// an exact distance, but it must give the same answer whenever it is asked about the same point.
class DistanceField {
public:
    virtual ~DistanceField() = default;

    virtual std::vector<float> distances(std::span<const glm::vec3> points) = 0;
    virtual std::vector<FieldSample> samples(std::span<const glm::vec3> points) = 0;
};

} // namespace isograd
