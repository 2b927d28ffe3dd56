// Random trees of the built-in shapes and operators, against an oracle that knows only the field's sign and
// differences.

#include "base/sampling.h"
#include "check/probe.h"
#include "studio.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <fmt/format.h>

namespace isograd::test {
namespace {

/// Writes a shape as TOML. The types follow from one seed and the numbers from another, so that one compiled tree
/// serves at every size. All of it lies within `kReach` units of the origin.
class TreeWriter {
public:
    TreeWriter(uint64_t typeSeed, uint64_t numberSeed, float unit)
        : types_(typeSeed), numbers_(numberSeed), unit_(unit) {}

    static constexpr float kReach = 2.5F;

    std::string tree(int depth) {
        if (depth == 0)
            return leaf();
        const int kind = pick(12);
        const std::string operand = tree(depth - 1);
        if (kind < 5) {
            constexpr std::array kJoins{"Union", "Difference", "Intersection", "SmoothUnion", "ChamferUnion"};
            const std::string radius = kind > 2 ? ", radius = " + length(0.05F, 0.2F) : "";
            return fmt::format(R"({{ type = "{}", a = {}, b = {}{} }})", kJoins.at(static_cast<size_t>(kind)), operand,
                               over("Translate", "offset = " + lengths(0.15F, 0.3F), leaf()), radius);
        }
        switch (kind) {
        case 5:
            return over("Rotate", "angles = " + triple(-90, 90), operand);
        case 6:
            return over("Scale", "factor = " + triple(0.6F, 1.2F), operand);
        case 7:
            return over("Twist", fmt::format("rate = {:e}", numbers_.uniform(20, 120) / unit_), operand);
        case 8:
            return over("Bend", fmt::format("rate = {:e}", numbers_.uniform(10, 40) / unit_), operand);
        case 9:
            return over("Round", "amount = " + length(0.05F, 0.1F), operand);
        case 10:
            return over("Shell", "thickness = " + length(0.1F, 0.2F), operand);
        default:
            return over("Elongate", "length = " + lengths(0.1F, 0.3F), operand);
        }
    }

private:
    int pick(int count) { return static_cast<int>(types_.uniform(0, static_cast<float>(count))); }
    std::string length(float low, float high) { return fmt::format("{:e}", unit_ * numbers_.uniform(low, high)); }
    std::string lengths(float low, float high) { return triple(unit_ * low, unit_ * high); }

    std::string triple(float low, float high) {
        const std::array values{numbers_.uniform(low, high), numbers_.uniform(low, high), numbers_.uniform(low, high)};
        return fmt::format("[{:e}]", fmt::join(values, ", "));
    }

    static std::string over(const std::string& type, const std::string& fields, const std::string& operand) {
        return fmt::format(R"({{ type = "{}", {}, shape = {} }})", type, fields, operand);
    }

    std::string leaf() {
        const std::string sides = lengths(0.7F, 1.2F);
        const std::string radius = length(0.4F, 0.6F);
        const std::string small = length(0.15F, 0.25F);
        switch (pick(7)) {
        case 0:
            return fmt::format(R"({{ type = "Sphere", radius = {} }})", radius);
        case 1:
            return fmt::format(R"({{ type = "Box", size = {} }})", sides);
        case 2:
            return fmt::format(R"({{ type = "Torus", major = {}, minor = {} }})", radius, small);
        case 3:
            return fmt::format(R"({{ type = "Cone", radius = {0}, topRadius = {1}, height = {0} }})", radius, small);
        case 4:
            return fmt::format(R"({{ type = "Icosahedron", radius = {} }})", radius);
        case 5: // A hole that is flush at both ends.
            return fmt::format(R"({{ type = "Difference", a = {{ type = "Box", size = [{0:e}, {1}, {0:e}] }},)"
                               R"( b = {{ type = "Cylinder", radius = {2}, height = {1} }} }})",
                               unit_, radius, small);
        default: // Two blocks that abut.
            return fmt::format(R"({{ type = "Union", a = {{ type = "Box", size = {0} }}, b = {{ type = "Translate",)"
                               R"( offset = [0, {0}, 0], shape = {{ type = "Box", size = [{1}, {0}, {1}] }} }} }})",
                               radius, small);
        }
    }

    SeededRandom types_;
    SeededRandom numbers_;
    float unit_;
};

/// One shape's field, sampled.
struct Oracle {
    ShapeProbe& probe;
    float unit;
    SeededRandom random{1};

    /// One point in each cell of a grid over the box, which is as good as many more at random.
    double volume(const Aabb& box) {
        constexpr int kCells = 48;
        std::vector<glm::vec3> points;
        for (int i = 0; i < kCells * kCells * kCells; ++i) {
            const glm::vec3 cell(i % kCells, i / kCells % kCells, i / kCells / kCells);
            points.push_back(box.low + box.size() * (cell + 0.5F + 0.5F * random.inCube()) / float{kCells});
        }
        const auto inside = std::ranges::count_if(probe.distancesAt(points), [](float field) { return field < 0; });
        return static_cast<double>(inside) / static_cast<double>(points.size()) * box.size().x * box.size().y *
               box.size().z;
    }

    /// How many of many points are in the solid and not in the box.
    long insideBeyond(const Aabb& box) {
        std::vector<glm::vec3> points(50000);
        std::ranges::generate(points, [&] { return TreeWriter::kReach * unit * random.inCube(); });
        std::erase_if(points, [&](glm::vec3 p) { return box.holds(p); });
        return std::ranges::count_if(probe.distancesAt(points), [](float field) { return field < 0; });
    }

    static constexpr int kSteps = 2000;
    float step() const { return 2 * TreeWriter::kReach * unit / kSteps; }

    /// The first step along a ray that is inside by more than rounding, or 0.
    float depth(glm::vec3 from, glm::vec3 direction) {
        std::vector<glm::vec3> points(kSteps);
        for (size_t i = 0; i < points.size(); ++i)
            points[i] = from + direction * (step() * static_cast<float>(i));
        const std::vector<float> fields = probe.distancesAt(points);
        const auto first = std::ranges::find_if(fields, [&](float field) { return field < -1e-6F * unit; });
        return first == fields.end() ? 0 : step() * static_cast<float>(first - fields.begin());
    }
};

/// The share of the derivatives, by every number at each point, that differ from differences away from creases.
double wrongDerivatives(ShapeProbe& probe, const Scene& scene, const Record& shape,
                        const std::vector<glm::vec3>& points, float unit) {
    double judged = 0;
    double wrong = 0;
    for (const Value& value : scene.valuesOf(shape, "shape")) {
        for (uint32_t word = value.word; value.differentiable && word < value.word + value.count; ++word) {
            const float number = std::abs(scene.parameters[word]);
            if (number == 0)
                continue;
            std::vector<Probe> probes;
            for (const glm::vec3& p : points)
                probes.insert(probes.end(), {{p, word, -2e-3F * number}, {p, word, 0}, {p, word, 2e-3F * number}});
            const std::vector<float> fields = probe.distances(probes);
            const std::vector<Derivatives> derivatives = probe.derivatives(probes);
            for (size_t i = 1; i < probes.size(); i += 3) {
                // In units, for a change of the number by its own size.
                const float left = (fields[i] - fields[i - 1]) / 2e-3F / unit;
                const float right = (fields[i + 1] - fields[i]) / 2e-3F / unit;
                const auto isRight = [&](float derivative) {
                    return std::abs(derivative * number / unit - (left + right) / 2) < 0.005F + 0.02F * std::abs(left);
                };
                if (std::abs(left - right) < 0.005F) {
                    judged += 1;
                    wrong += isRight(derivatives[i].forward) && isRight(derivatives[i].reverse) ? 0 : 1;
                }
            }
        }
    }
    REQUIRE(judged > static_cast<double>(points.size()));
    return wrong / judged;
}

TEST_CASE("random trees have the depth, the volume and the derivatives of their fields, at any size") {
    constexpr uint64_t kTrees = 10;
    const auto treeOf = [](uint64_t tree, uint64_t round, float unit) {
        return TreeWriter(0x9E3779B97F4A7C15 * (tree + 1), 1000 * round + tree, unit).tree(2);
    };
    const auto objectsOf = [&](uint64_t round, float unit) {
        std::string objects;
        for (uint64_t tree = 0; tree < kTrees; ++tree)
            objects += fmt::format("tree{}.shape = {}\n", tree, treeOf(tree, round, unit));
        return objects;
    };
    Studio studio(objectsOf(0, 1));
    const Scene& scene = studio.program().scene();
    ShapeProbe probe(context(), scene);

    uint64_t round = 0;
    for (const float unit : {0.01F, 1.0F, 1000.0F}) {
        studio.replace(objectsOf(++round, unit));
        for (uint64_t tree = 0; tree < kTrees; ++tree) {
            INFO(treeOf(tree, round, unit));
            studio.show(fmt::format("tree{}", tree));
            probe.select(scene, scene.objects[tree].shape);
            Oracle oracle{probe, unit};

            const Aabb box = studio.program().objects()[tree].shape.box;
            REQUIRE(box.isBounded());
            CHECK(oracle.insideBeyond(box) == 0);
            const Mesh mesh = studio.mesh(48).mesh;
            CHECK(mesh.volume() == Approx(oracle.volume(box)).epsilon(0.02));

            // Down through the flush faces, and from anywhere.
            for (const glm::vec3 direction : {glm::vec3(0, -1, 0), oracle.random.direction()}) {
                for (int ray = 0; ray < 8; ++ray) {
                    const glm::vec3 at = 0.4F * unit * oracle.random.inCube();
                    const glm::vec3 from = at - TreeWriter::kReach * unit * direction;
                    CHECK(studio.look(from, at, unit).centralDepth() ==
                          Approx(oracle.depth(from, direction)).margin(1.5 * oracle.step()));
                }
            }

            std::vector<glm::vec3> near;
            for (size_t i = 0; i < mesh.positions.size(); i += mesh.positions.size() / 40)
                near.push_back(mesh.positions[i] + 0.005F * unit * oracle.random.inCube());
            CHECK(wrongDerivatives(probe, scene, scene.objects[tree].shape, near, unit) < 0.01);
        }
    }
}

} // namespace
} // namespace isograd::test
