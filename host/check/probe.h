#pragma once

#include "program/device_tensors.h"
#include "program/kernel.h"
#include "scene/scene.h"

#include <glm/vec3.hpp>

namespace isograd {

// These four mirror the structs of slang/kernels/check.slang.

/// A point, and one number to vary there.
struct alignas(16) Probe {
    glm::vec3 p{};
    /// 0 to 2 for a coordinate of the point, else a word of the parameter buffer.
    uint32_t variable = 0;
    /// What `ShapeProbe::distances` adds to that number.
    float shift = 0;
};

struct alignas(16) Derivatives {
    glm::vec3 gradient{};
    float distance = 0;
    /// By the probe's variable.
    float forward = 0;
    float reverse = 0;
};

struct alignas(16) RayProbe {
    glm::vec3 origin{};
    float far = 0;
    glm::vec3 direction{0, 0, 1};
    float tolerance = 0;
};

/// What a shape's `bounds` and `intersect` return, and the hit that a march finds.
struct alignas(16) Claims {
    glm::vec3 low{};
    uint32_t hasBounds = 0;
    glm::vec3 high{};
    uint32_t hasHit = 0;
    float hit = 0;
    float marched = 0;
};

/// Measures the shapes of one scene on the device, each in its own space.
class ShapeProbe {
public:
    /// Compiles for the scene's types. Call `select` next.
    ShapeProbe(Context& context, const Scene& scene);

    /// Chooses a shape. `scene` is the constructor's, or a copy with other numbers.
    void select(const Scene& scene, const Record& shape);

    std::vector<float> distances(const std::vector<Probe>& probes);
    std::vector<float> distancesAt(const std::vector<glm::vec3>& points);
    std::vector<Derivatives> derivatives(const std::vector<Probe>& probes);
    std::vector<Claims> claims(const std::vector<RayProbe>& rays);

private:
    template <typename Result, typename Query>
    std::vector<Result> run(Kernel& kernel, const char* input, const char* output, const std::vector<Query>& queries);

    DeviceTensors tensors_;
    std::vector<Kernel> kernels_;
    Buffer words_;
    Buffer queries_;
    Buffer results_;
};

} // namespace isograd
