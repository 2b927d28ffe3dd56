#include "live/probes.h"

#include "isograd/error.h"

#include <cmath>

namespace isograd {
namespace {

/// `Slice` of kernels/view_probes.slang.
struct SlicePlane {
    glm::vec3 low;
    uint32_t axis;
    glm::vec3 high;
    float at;
};

/// The underside is searched with this many rays along each side, and then again around the lowest.
constexpr uint32_t kRaysAcross = 96;
constexpr int kSearches = 3;

} // namespace

DistanceSlice::DistanceSlice(const Program& program)
    : program_(program), kernel_(program.kernel("kernels.view_probes", "slice")) {}

double DistanceSlice::render(const View& view, const Slice& slice, std::optional<size_t> object) {
    if (!distances_ || distances_.size() != view.pixels() * sizeof(float))
        distances_ = Buffer(program_.context().device(), view.pixels() * sizeof(float), "the slice");
    Aabb box = object ? program_.objects()[*object].worldBox : Aabb{};
    if (!box.isBounded())
        box = program_.bounds();
    if (!box.isBounded())
        box = Aabb{glm::vec3(0), glm::vec3(0)}.grown(program_.typicalSize());
    const float size = largest(box.size());
    const Aabb shown = box.grown(0.4F * size);
    const float decade = std::pow(10.0F, std::floor(std::log10(size / 20)));
    contourSpacing_ = std::round(size / 20 / decade) * decade;
    const float at = box.center()[slice.axis] + 0.6F * slice.offset * box.size()[slice.axis];
    return kernel_.bind("results", distances_)
        .set("plane", SlicePlane{shown.low, static_cast<uint32_t>(slice.axis), shown.high, at})
        .set("view", view)
        .set("range", object ? glm::ivec2(*object, *object + 1) : glm::ivec2(0, program_.objects().size()))
        .run(view.size.x, view.size.y);
}

GroundProbe::GroundProbe(const Program& program)
    : program_(program), kernel_(program.kernel("kernels.view_probes", "underside")),
      heights_(program.context().device(), sizeof(float) * kRaysAcross * kRaysAcross) {}

float GroundProbe::lowestPoint(size_t object) {
    const Aabb& box = program_.objects()[object].worldBox;
    glm::vec3 corner = box.low - glm::vec3(0, 0.01F * largest(box.size()), 0);
    glm::vec2 spacing = glm::vec2(box.size().x, box.size().z) / float{kRaysAcross};
    float least = kInfinity;
    kernel_.bind("results", heights_).set("object", static_cast<int32_t>(object)).set("side", kRaysAcross);
    for (int search = 0; search < kSearches; ++search) {
        kernel_.set("corner", corner).set("spacing", spacing).run(kRaysAcross, kRaysAcross);
        const std::vector<float> heights = heights_.download<float>();
        const auto lowest = std::ranges::min_element(heights);
        least = std::min(least, *lowest);
        const glm::vec2 cell((lowest - heights.begin()) % kRaysAcross, (lowest - heights.begin()) / kRaysAcross);
        corner += glm::vec3((cell.x - 1) * spacing.x, 0, (cell.y - 1) * spacing.y);
        spacing *= 3.0F / kRaysAcross;
    }
    return least < kInfinity ? corner.y + least : box.low.y;
}

float GroundProbe::clearance(size_t object) {
    const std::vector<PlacedObject>& objects = program_.objects();
    if (!objects[object].worldBox.isBounded())
        throw InputError("'" + program_.scene().objects[object].name +
                         "' is endless or empty, so it cannot be dropped");
    const glm::vec3 center = objects[object].worldBox.center();
    std::optional<float> ground;
    for (const PlacedObject& other : objects) {
        const Aabb& box = other.worldBox;
        const glm::vec3 nearest = glm::clamp(center, box.low, box.high);
        // What has sunk into an endless floor comes back up.
        const bool isBelow = box.high.y < center.y || (box.low.y <= -kInfinity && box.high.y < kInfinity);
        if (!box.isEmpty() && isBelow && nearest.x == center.x && nearest.z == center.z)
            ground = std::max(ground.value_or(-kInfinity), box.high.y);
    }
    return lowestPoint(object) - ground.value_or(0);
}

} // namespace isograd
