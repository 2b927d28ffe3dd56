#pragma once

#include "mesh/editable_mesh.h"
#include "mesh/quadric.h"
#include "mesh/witnesses.h"

namespace isograd {

/// Merges the ends of a mesh's edges where that keeps its shape and colours, and can take any merge back.
class EdgeMerger {
public:
    /// The vertex `gone` becomes `kept`, which moves to `position`.
    struct Merge {
        std::uint32_t gone = 0;
        std::uint32_t kept = 0;
        glm::vec3 position{};
        /// The mean squared distance from there to the planes that both stand for.
        double error = 0;
    };

    enum class Outcome : std::uint8_t { Done, Misshapen, TooFar };

    EdgeMerger(EditableMesh& mesh, float tolerance, float cellSize);

    /// At either end, and at the best place between them.
    std::array<Merge, 3> mergesOf(std::uint32_t a, std::uint32_t b) const;
    Outcome attempt(Merge merge);

    /// Takes back the last merge that changed each of these triangles, with all that were built on it. Its vertices
    /// merge no more. Returns false if none had been changed.
    bool takeBack(std::span<const std::uint32_t> triangles);

private:
    /// A triangle that a merge has changed, and the merge that did so before. They count from 1.
    struct Change {
        std::uint32_t triangle : 31;
        std::uint32_t heldGone : 1;
        std::uint32_t earlier;
    };

    struct Record {
        std::uint32_t gone = 0;
        std::uint32_t kept = 0;
        glm::vec3 position{};
        glm::vec3 color{};
        /// Its changes end here, and begin where the last record's do.
        std::uint32_t end = 0;
    };

    glm::vec3 colorOf(std::uint32_t vertex) const { return mesh_.colors.empty() ? glm::vec3(0) : mesh_.colors[vertex]; }
    ProposedTriangle asItIs(std::uint32_t triangle) const;
    glm::vec3 keepingVolume(glm::vec3 position) const;
    bool isWellShaped(const ProposedTriangle& proposed) const;
    void commit(const Merge& merge, glm::vec3 color);
    void undo(std::uint32_t record);

    EditableMesh& editable_;
    Mesh& mesh_;
    float cellSize_;
    /// Quadrics are about this point, for their precision.
    glm::dvec3 center_;
    std::vector<Quadric> quadrics_;
    Witnesses witnesses_;
    std::vector<bool> isFrozen_;

    std::vector<Record> records_{1};
    std::vector<Change> changes_;
    std::vector<std::uint32_t> lastRecord_;

    /// Of the merge in hand: the triangles that it changes or removes, and what they become.
    std::vector<std::uint32_t> old_;
    std::vector<ProposedTriangle> proposed_;
};

} // namespace isograd
