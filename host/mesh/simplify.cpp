#include "mesh/simplify.h"

#include "base/cancellation.h"
#include "mesh/edge_merger.h"
#include "mesh/tangles.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <deque>

namespace isograd {
namespace {

/// Merges are done in the order of their errors, but only to a factor of two, which needs no heap.
constexpr int kErrorClasses = 20;

/// Holding a merge against its witnesses takes long, so a vertex waits for its surroundings to change after these.
constexpr int kMostRefusals = 3;

/// Each ends by taking back the merges that have made the mesh cut through itself.
constexpr int kSimplifyingRounds = 3;

class Simplifier {
public:
    Simplifier(Mesh& mesh, float tolerance, float cellSize)
        : editable_(mesh), merger_(editable_, tolerance, cellSize), tolerance_(tolerance), cellSize_(cellSize),
          isWaiting_(mesh.positions.size()) {}

    void run() {
        for (int round = 0; round < kSimplifyingRounds; ++round) {
            mergeAll();
            bool hasTakenBack = false;
            while (merger_.takeBack(TangleFinder(editable_, cellSize_).findAll()))
                hasTakenBack = true;
            if (!hasTakenBack)
                break;
        }
        editable_.finish();
    }

private:
    void mergeAll() {
        for (const std::uint32_t triangle : editable_.remaining())
            for (const std::uint32_t vertex : editable_.mesh().triangles[triangle])
                enqueue(vertex, 0);
        for (int level = 0; level < kErrorClasses; ++level) {
            for (std::deque<std::uint32_t>& queue = queues_[level]; !queue.empty(); queue.pop_front()) {
                throwIfCancelled();
                isWaiting_[queue.front()] = false;
                visit(queue.front(), level);
            }
        }
    }

    void enqueue(std::uint32_t vertex, int level) {
        if (!isWaiting_[vertex] && level < kErrorClasses) {
            isWaiting_[vertex] = true;
            queues_[level].push_back(vertex);
        }
    }

    /// Tries the vertex's merges up to this class, and leaves the others for their turn.
    void visit(std::uint32_t vertex, int level) {
        const std::vector<glm::vec3>& positions = editable_.mesh().positions;
        merges_.clear();
        editable_.forEachNeighbor(vertex, [&](std::uint32_t other) {
            // Where all is flat, short edges go first, so that triangles grow evenly.
            const double length = std::min(1e-3 * glm::distance(positions[vertex], positions[other]) / cellSize_, 0.05);
            for (EdgeMerger::Merge merge : merger_.mergesOf(vertex, other)) {
                merge.error = merge.error / tolerance_ / tolerance_ + length * length;
                merges_.push_back(merge);
            }
        });
        for (int refusals = 0; !merges_.empty() && refusals < kMostRefusals;) {
            const auto best = std::ranges::min_element(merges_, {}, &EdgeMerger::Merge::error);
            if (const int own =
                    best->error < 1 ? std::max(kErrorClasses + std::ilogb(best->error + 1e-30), 0) : kErrorClasses;
                own > level) {
                enqueue(vertex, own);
                return;
            }
            const EdgeMerger::Outcome outcome = merger_.attempt(*best);
            if (outcome == EdgeMerger::Outcome::Done) {
                enqueue(best->kept, level);
                editable_.forEachNeighbor(best->kept, [&](std::uint32_t other) { enqueue(other, level); });
                return;
            }
            refusals += outcome == EdgeMerger::Outcome::TooFar ? 1 : 0;
            merges_.erase(best);
        }
    }

    EditableMesh editable_;
    EdgeMerger merger_;
    double tolerance_;
    float cellSize_;
    std::array<std::deque<std::uint32_t>, kErrorClasses> queues_;
    std::vector<bool> isWaiting_;
    std::vector<EdgeMerger::Merge> merges_;
};

} // namespace

void simplify(Mesh& mesh, float tolerance, float cellSize) {
    Simplifier(mesh, tolerance, cellSize).run();
}

} // namespace isograd
