#include "mesh/patches.h"

#include "isograd/error.h"

#include <algorithm>
#include <map>

namespace isograd {
namespace {

/// Counter-clockwise around an axis: the k-th corner of a unit square that lies across it.
glm::ivec3 aroundAxis(int axis, int k) {
    k %= 4;
    return (k == 1 || k == 2 ? 1 : 0) * axisStep(axis + 1) + (k >= 2 ? 1 : 0) * axisStep(axis + 2);
}

/// The edges of a cell are numbered 4 * axis + k, where the edge starts at aroundAxis(axis, k).
struct CellEdge {
    int axis;
    glm::ivec3 start;

    static CellEdge numbered(int number) { return {number / 4, aroundAxis(number / 4, number % 4)}; }

    static CellEdge between(glm::ivec3 a, glm::ivec3 b) {
        return {a.x != b.x ? 0 : a.y != b.y ? 1 : 2, glm::min(a, b)};
    }

    int number() const {
        const int u = start[(axis + 1) % 3];
        return 4 * axis + (start[(axis + 2) % 3] == 0 ? u : 3 - u);
    }
};

/// A face of a cell. Going round it, side k leads from corner k to corner k + 1.
struct CellFace {
    int axis;
    glm::ivec3 start;
    std::array<glm::ivec3, 4> corners;
    std::array<int, 4> sides; ///< The numbers of the cell's edges.

    CellFace(int faceAxis, int level) : axis(faceAxis), start(level * axisStep(faceAxis)) {
        for (int k = 0; k < 4; ++k) {
            corners[k] = start + aroundAxis(axis, k);
            sides[k] = CellEdge::between(corners[k], start + aroundAxis(axis, k + 1)).number();
        }
    }

    GridKey keyIn(const SurfaceCell& cell) const { return GridKey(cell.key.point() + start, axis); }

    /// A bit for each corner that is inside.
    unsigned insideIn(const SurfaceCell& cell) const {
        unsigned inside = 0;
        for (int k = 0; k < 4; ++k)
            inside |= cell.isInside(corners[k]) ? 1U << k : 0;
        return inside;
    }
};

/// The three low faces, and then the three high ones.
const std::array<CellFace, 6> kFaces = {{{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}}};

/// Whether inside and outside corners alternate, so that the surface could pass through the face in two ways.
bool isAmbiguous(unsigned insideCorners) {
    return insideCorners == 0b0101 || insideCorners == 0b1010;
}

/// For each ambiguous face, whether its inside corners are joined across it.
using FaceChoices = std::map<GridKey, bool>;

constexpr int kUncut = -1;

/// For each edge of a cell, the sheet that cuts it, named by the lowest of its edges; or kUncut.
using Sheets = std::array<int, 12>;

Sheets sheetsIn(const SurfaceCell& cell, const FaceChoices& choices) {
    Sheets sheets;
    sheets.fill(kUncut);
    const auto join = [&](int a, int b) {
        for (const int edge : {a, b})
            if (sheets[edge] == kUncut)
                sheets[edge] = edge;
        const int kept = std::min(sheets[a], sheets[b]);
        const int merged = std::max(sheets[a], sheets[b]);
        std::ranges::replace(sheets, merged, kept);
    };
    for (const CellFace& face : kFaces) {
        const unsigned inside = face.insideIn(cell);
        if (isAmbiguous(inside)) {
            // The surface cuts off the two corners that are not joined: 1 and 3, or else 2 and 0.
            const int first = choices.at(face.keyIn(cell)) == (inside == 0b0101) ? 0 : 1;
            join(face.sides[first], face.sides[first + 1]);
            join(face.sides[first + 2], face.sides[(first + 3) % 4]);
            continue;
        }
        int entry = kUncut;
        for (int k = 0; k < 4; ++k) {
            if ((inside >> k & 1) == (inside >> (k + 1) % 4 & 1))
                continue;
            if (entry != kUncut)
                join(entry, face.sides[k]);
            entry = face.sides[k];
        }
    }
    return sheets;
}

template <typename Item>
std::uint32_t indexOf(const std::vector<Item>& sorted, GridKey key) {
    const auto found = std::ranges::lower_bound(sorted, key, {}, &Item::key);
    if (found == sorted.end() || found->key != key)
        throw SystemError("the field gave different values at one point, so its mesh cannot be closed");
    return static_cast<std::uint32_t>(found - sorted.begin());
}

std::uint32_t edgeIndex(const GridSurface& surface, const SurfaceCell& cell, int number) {
    const CellEdge edge = CellEdge::numbered(number);
    return indexOf(surface.edges, GridKey(cell.key.point() + edge.start, edge.axis));
}

/// Asks the field about the mean of each ambiguous face's crossings, which lies in whichever side is convex.
FaceChoices chooseFaces(GridField& field, const GridSurface& surface, std::span<const Crossing> crossings) {
    std::vector<GridKey> faces;
    std::vector<glm::vec3> middles;
    for (const SurfaceCell& cell : surface.cells) {
        for (const CellFace& face : std::span(kFaces).first(3)) {
            if (!isAmbiguous(face.insideIn(cell)))
                continue;
            faces.push_back(face.keyIn(cell));
            middles.emplace_back(0);
            for (const int side : face.sides)
                middles.back() += crossings[edgeIndex(surface, cell, side)].position / 4.0F;
        }
    }
    const std::vector<float> distances = field.distances(middles);
    FaceChoices choices;
    for (std::size_t i = 0; i < faces.size(); ++i)
        choices[faces[i]] = distances[i] < 0;
    return choices;
}

/// If one sheet passes through a face twice, in both of its cells, four quads would share an edge. The other choice for
/// that face splits both sheets. Splitting never joins sheets, so one pass mends every such face.
void splitDoubleEdges(const GridSurface& surface, FaceChoices& choices) {
    const auto isOneSheet = [&](glm::ivec3 cell, const CellFace& face) {
        const Sheets sheets = sheetsIn(surface.cells[indexOf(surface.cells, GridKey(cell))], choices);
        return sheets[face.sides[0]] == sheets[face.sides[2]];
    };
    for (auto& [key, joinsInside] : choices)
        if (isOneSheet(key.point(), kFaces[key.axis()]) &&
            isOneSheet(key.point() - axisStep(key.axis()), kFaces[3 + key.axis()]))
            joinsInside = !joinsInside;
}

} // namespace

Patches findPatches(GridField& field, const GridSurface& surface, std::span<const Crossing> crossings) {
    FaceChoices choices = chooseFaces(field, surface, crossings);
    splitDoubleEdges(surface, choices);

    Patches patches;
    patches.quads.resize(surface.edges.size());
    patches.edges.reserve(4 * surface.edges.size());
    for (const SurfaceCell& cell : surface.cells) {
        const Sheets sheets = sheetsIn(cell, choices);
        for (int sheet = 0; sheet < 12; ++sheet) {
            if (sheets[sheet] != sheet)
                continue;
            for (int number = sheet; number < 12; ++number) {
                if (sheets[number] != sheet)
                    continue;
                // As an edge goes round its cell, the cell goes round the edge in the same sense.
                const std::uint32_t edge = edgeIndex(surface, cell, number);
                const int place = surface.edges[edge].startsInside() ? number % 4 : 3 - number % 4;
                patches.quads[edge][place] = static_cast<std::uint32_t>(patches.size());
                patches.edges.push_back(edge);
            }
            patches.cells.push_back(cell.key);
            patches.firstEdge.push_back(static_cast<std::uint32_t>(patches.edges.size()));
        }
    }
    return patches;
}

} // namespace isograd
