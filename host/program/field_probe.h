#pragma once

#include "base/aabb.h"
#include "program/kernel.h"
#include "scene/layout.h"

#include <glm/vec2.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace isograd {

/// What a shape says of itself.
struct Introduction {
    std::optional<Aabb> bounds;
    bool hasClosedForm = false;
    /// Outside, at least.
    bool isExact = false;
};

/// A point in a shape's own space.
struct ShapePoint {
    Record shape;
    glm::vec3 p{};
};

/// A ray in a shape's own space. Its direction has any length.
struct Sightline {
    glm::vec3 origin{};
    glm::vec3 direction{};
};

/// A box in a shape's own space, whose faces are to be probed.
struct ShapeBox {
    Record shape;
    Aabb box;
    /// The field is divided by this.
    float slope = 1;
};

/// How the faces of boxes are probed.
struct FaceGrid {
    /// Along each side of a face.
    uint32_t cells = 1;
    /// How far in front of a face its probes stand, in longest sides of the box.
    float standoff = 0;
    /// Where the field is steeper at a probe than its box says, it is divided by that slope.
    bool isWary = false;

    size_t probes() const { return size_t{7} * cells * cells; }
};

/// The least distance before the faces -x, +x, -y, +y, -z and +z, and at the corners. NaN if no probe gave a number.
using Clearances = std::array<float, 7>;

/// Asks the fields of a scene's shapes, many at a time.
class FieldProbe {
public:
    /// `kernel` is kernels.bounds, bound to the scene's parameters.
    FieldProbe(Device& device, Kernel& kernel) : device_(device), kernel_(kernel) {}

    std::vector<Introduction> introduce(std::span<const Record> shapes);
    /// What `ISDF.sightline` gives; nothing if the shape has none.
    std::vector<Sightline> look(const Record& shape, std::span<const glm::vec2> screenPoints);
    std::vector<float> evaluate(std::span<const ShapePoint> points);
    std::vector<Clearances> clear(std::span<const ShapeBox> boxes, const FaceGrid& grid);

    /// Larger requests are made in parts.
    static constexpr size_t kMaxProbes = size_t{1} << 21;

private:
    struct Job;
    enum class Task : uint32_t;

    /// Leaves the kernel's answers in `jobs_` and `clearances_`.
    void run(Task task, std::span<const Job> jobs, const FaceGrid& grid);

    Device& device_;
    Kernel& kernel_;
    Buffer jobs_;
    Buffer clearances_;
    Buffer slopes_;
};

} // namespace isograd
