#pragma once

#include "program/program.h"

namespace isograd {

/// Moves one of a program's tensors down its gradient, on the device. A grid goes from coarse to fine, and one of
/// distances is kept so.
class TensorOptimizer {
public:
    TensorOptimizer(Program& program, size_t index);

    /// How often a grid's cells are to be halved.
    int refinements() const { return refinements_; }
    /// Gives a grid the cells that have so many halvings to go, and starts Adam afresh.
    void begin(int refinementsLeft);

    /// `pace` is the share of the usual step.
    void step(float pace);

    bool holdsDistances() const { return use().field->tensor.holdsDistances; }
    bool isSky() const;
    /// For a grid: its cells along the longest side, and a cell's edges. 0 for any other tensor.
    size_t cells() const;
    glm::vec3 cellSize() const;

    /// Calls `work` while a grid of distances holds no solid.
    void withoutSolid(const std::function<void()>& work);

private:
    const TensorUse& use() const { return program_.scene().tensors[index_]; }
    float usualStep() const;
    /// There and back, by way of the scratch buffer.
    void relaxTwice(const Buffer& values, std::array<float, 2> smoothings, float band);

    Program& program_;
    size_t index_;
    Kernel descend_;
    Kernel relax_;
    int refinements_ = 0;
    uint32_t steps_ = 0;
    float rate_ = 0;
    std::vector<size_t> shape_;
    Buffer means_;
    Buffer squares_;
    Buffer scratch_;
};

} // namespace isograd
