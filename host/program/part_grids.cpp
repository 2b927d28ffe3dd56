#include "program/part_grids.h"

#include "base/aabb.h"
#include "codegen/generate.h"
#include "compiler/catalog.h"

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include <bit>
#include <cmath>
#include <map>

namespace isograd {
namespace {

/// With fewer parts, a grid saves less than its look-up costs.
constexpr size_t kLeastParts = 16;
constexpr size_t kCellsPerPart = 128;
/// Limits on cells times parts, for one grid and for all, and on their room. Unions beyond them are merely slower.
constexpr size_t kMostDistances = size_t{1} << 23;
constexpr size_t kMostDistancesInAll = size_t{1} << 26;
constexpr uint32_t kMostQuads = 1U << 21;

constexpr uint32_t kHeaderQuads = 2;
/// A cell's own quad, and its share of the lists, which neighbours often have in common.
constexpr uint32_t kQuadsPerCell = 12;

/// As in isograd/operators/parts.slang, and a little more for rounding.
constexpr float kReachInRadii = 3.001F;

/// Makes the grid of one union.
class GridBuilder {
public:
    GridBuilder(const Scene& scene, const PartGrids::Site& site, Device& device, Kernel kernel)
        : site_(site), device_(device), kernel_(std::move(kernel)), parts_(scene.partsAt(*site.field, site.word)),
          wholeTable_(scene.parameters[site.word + 1]),
          reach_(site.radiusWord != 0 ? kReachInRadii * scene.parameters[site.radiusWord] : 0),
          leastSlope_(std::max(scene.getFloat(scene.objects[site.object].placement, "slope"), 1.0F)) {
        const std::vector<const Layout*> types = partTypesOf(scene);
        std::vector<glm::uvec2> cases;
        for (const Record& part : parts_)
            cases.emplace_back(std::ranges::find(types, part.layout) - types.begin(), part.quad);
        kernel_.bind("parts", Buffer::from(device, cases)).set("partCount", static_cast<uint32_t>(cases.size()));
    }

    std::vector<glm::vec4> build() {
        Aabb box = estimateBounds();
        if (!box.isBounded() || largest(box.size()) <= 0)
            return {glm::vec4(0), glm::vec4(0)};
        box = box.grown(reach_ / 3 + 0.08F * largest(box.size()));

        float cellSize = std::cbrt(box.size().x) * std::cbrt(box.size().y) * std::cbrt(box.size().z) /
                         std::cbrt(static_cast<float>(site_.mostCells));
        glm::vec3 cells = glm::ceil(box.size() / cellSize);
        while (cells.x * cells.y * cells.z > static_cast<float>(site_.mostCells)) {
            cellSize *= 1.02F;
            cells = glm::ceil(box.size() / cellSize);
        }
        std::vector<glm::vec4> centers;
        const glm::ivec3 count(cells);
        for (int i = 0; i < count.x * count.y * count.z; ++i) {
            const glm::vec3 cell(i % count.x, i / count.x % count.y, i / count.x / count.y);
            centers.emplace_back(box.low + (cell + 0.5F) * cellSize, 0);
        }
        std::vector<glm::vec4> quads{{box.low, 1 / cellSize}, {cells, reach_}};
        const std::vector<float> distances = measure(centers);
        appendCells(quads, distances, changesWithinCells(distances, count, cellSize));
        return quads;
    }

private:
    std::vector<float> measure(const std::vector<glm::vec4>& points) {
        const Buffer distances(device_, points.size() * parts_.size() * sizeof(float), "a union's grid");
        kernel_.bind("points", Buffer::from(device_, points)).bind("distances", distances);
        kernel_.set("pointCount", static_cast<uint32_t>(points.size()));
        kernel_.run(static_cast<uint32_t>(points.size()), static_cast<uint32_t>(parts_.size()));
        return distances.download<float>();
    }

    /// Seen from afar, a part's distance tells how far it reaches that way. A poor box costs only speed.
    Aabb estimateBounds() {
        Aabb box;
        float away = 1e6F;
        for (int round = 0; round < 4; ++round) {
            const glm::vec3 center = box.isBounded() ? box.center() : glm::vec3(0);
            std::vector<glm::vec4> probes(6, glm::vec4(center, 0));
            for (int i = 0; i < 6; ++i)
                probes[static_cast<size_t>(i)][i / 2] += i % 2 == 0 ? -away : away;
            const std::vector<float> distances = measure(probes);
            box = {};
            for (size_t part = 0; part < parts_.size(); ++part) {
                const auto extent = [&](size_t probe) { return away - distances[probe * parts_.size() + part]; };
                const glm::vec3 back(extent(0), extent(2), extent(4));
                const glm::vec3 front(extent(1), extent(3), extent(5));
                // An endless part, or a weak field, would stretch the grid over nothing.
                if (largest(back + front) < 0.05F * away)
                    box = box.merged({center - back, center + front});
            }
            if (!box.isBounded())
                break;
            away = 100 * std::max(largest(box.size()), 1e-6F * away);
        }
        return box;
    }

    /// How far each of those distances may change within its cell. A steep part shows itself in the neighbouring cells.
    std::vector<float> changesWithinCells(const std::vector<float>& distances, glm::ivec3 count, float cellSize) const {
        const auto parts = static_cast<int>(parts_.size());
        const glm::ivec3 strides = parts * glm::ivec3(1, count.x, count.x * count.y);
        std::vector<float> changes(distances.size());
        for (int i = 0; i < static_cast<int>(distances.size()); ++i) {
            const auto at = [&](int offset) { return distances[static_cast<size_t>(i) + static_cast<size_t>(offset)]; };
            glm::vec3 rise{};
            for (int axis = 0; axis < 3; ++axis) {
                const int place = i / strides[axis] % count[axis];
                const int back = place > 0 ? -strides[axis] : 0;
                const int ahead = place + 1 < count[axis] ? strides[axis] : 0;
                rise[axis] = (at(ahead) - at(back)) / (back != 0 && ahead != 0 ? 2.0F : 1.0F);
            }
            const float slope = glm::length(rise) / cellSize;
            changes[static_cast<size_t>(i)] =
                std::max(leastSlope_, slope > 1.25F ? 2 * slope : 1) * 1.001F * cellSize * std::sqrt(3.0F) / 2;
        }
        return changes;
    }

    /// A quad for each cell, then the lists that they point to.
    void appendCells(std::vector<glm::vec4>& quads, const std::vector<float>& distances,
                     const std::vector<float>& changes) const {
        const size_t cellCount = distances.size() / parts_.size();
        const size_t room = kHeaderQuads + size_t{kQuadsPerCell} * site_.mostCells;
        quads.resize(kHeaderQuads + cellCount, {wholeTable_, parts_.size(), 0, 0});
        std::map<std::vector<uint32_t>, size_t> listStarts;
        std::vector<uint32_t> list;
        for (size_t cell = 0; cell < cellCount; ++cell) {
            const auto row = std::span(distances).subspan(cell * parts_.size(), parts_.size());
            const auto change = std::span(changes).subspan(cell * parts_.size(), parts_.size());
            float limit = kInfinity;
            for (uint32_t part = 0; part < row.size(); ++part)
                limit = std::min(limit, row[part] + change[part] + reach_);
            list.clear();
            for (uint32_t part = 0; part < row.size(); ++part) {
                if (!(row[part] - change[part] > limit))
                    list.push_back(part);
            }
            if (!listStarts.contains(list)) {
                if (2 * list.size() > parts_.size() || quads.size() + list.size() > room)
                    continue;
                listStarts[list] = site_.gridQuad + quads.size();
                for (const uint32_t part : list)
                    quads.emplace_back(parts_[part].type, parts_[part].quad, 0, 0);
            }
            quads[kHeaderQuads + cell] = {listStarts[list], list.size(), 0, 0};
        }
    }

    const PartGrids::Site& site_;
    Device& device_;
    Kernel kernel_;
    std::vector<Record> parts_;
    float wholeTable_;
    float reach_;
    float leastSlope_;
};

} // namespace

PartGrids::PartGrids(const Scene& scene, uint32_t firstQuad) : firstQuad_(firstQuad) {
    for (size_t i = 0; i < scene.objects.size(); ++i)
        findSites(scene, i, *scene.objects[i].shape.layout, scene.objects[i].shape.word());
}

void PartGrids::findSites(const Scene& scene, size_t object, const Layout& layout, uint32_t word) {
    for (const Field& field : layout.fields) {
        for (uint32_t i = 0; field.kind == FieldKind::Struct && i < std::max(field.length, 1U); ++i)
            findSites(scene, object, *field.layout, word + field.offset + i * field.stride());
        if (field.kind != FieldKind::Parts)
            continue;
        const std::vector<Record> parts = scene.partsAt(field, word + field.offset);
        for (const Record& part : parts)
            findSites(scene, object, *part.layout, part.word());
        if (parts.size() < kLeastParts || parts.size() > UINT16_MAX)
            continue;

        const std::vector<FieldInfo>& declared = scene.catalog->findBySlangName(layout.structName)->fields;
        const Attribute* pruned = std::ranges::find(declared, field.name, &FieldInfo::name)->attribute("Pruned");
        const auto cells = static_cast<uint32_t>(std::min(kCellsPerPart * parts.size(), kMostDistances / parts.size()));
        const uint32_t room = kHeaderQuads + kQuadsPerCell * cells;
        if (pruned == nullptr || quads_ + room > kMostQuads || distances_ + cells * parts.size() > kMostDistancesInAll)
            continue;
        const Field* radius = layout.field(pruned->strings.at(0));
        sites_.push_back({object, &field, word + field.offset, radius != nullptr ? word + radius->offset : 0,
                          firstQuad_ + quads_, cells});
        quads_ += room;
        distances_ += cells * parts.size();
    }
}

bool PartGrids::adopt(const Scene& scene) {
    PartGrids other(scene, firstQuad_);
    if (other.quads_ != quads_)
        return false;
    *this = std::move(other);
    return true;
}

void PartGrids::refresh(const Scene& scene, Device& device, const Kernel& kernel, Buffer& parameters) {
    // Inner unions come first, so that those around them are measured quickly.
    for (Site& site : sites_) {
        const Object& object = scene.objects[site.object];
        const uint64_t hash =
            scene.hash(object.shape) + std::bit_cast<uint32_t>(scene.getFloat(object.placement, "slope"));
        if (hash != site.hash)
            parameters.upload(GridBuilder(scene, site, device, kernel).build(), site.gridQuad * sizeof(glm::vec4));
        site.hash = hash;
        const auto link = static_cast<float>(site.gridQuad);
        const auto table = static_cast<size_t>(scene.parameters[site.word + 1]);
        parameters.upload(std::span(&link, 1), (table * kWordsPerQuad + 2) * sizeof(float));
    }
}

} // namespace isograd
