#include "optimize/tensor_optimizer.h"

#include <glm/geometric.hpp>

#include <bit>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace isograd {
namespace {

/// A grid starts with at most so many cells along its longest side.
constexpr size_t kMostFirstCells = 20;

/// The longest step: of a surface, in cells; of an entry, as a share of its range, or else of the entries' size.
constexpr float kSurfaceStep = 0.5F;
constexpr float kRangeStep = 0.03F;
constexpr float kRelativeStep = 0.01F;

/// These iron out the samples' noise. The first is Laplacian smoothing, which also wears away specks; the second is
/// Taubin's (1995), which shrinks nothing; and the third blurs the gradient.
constexpr float kSmoothing = 0.1F;
constexpr float kFairing = 0.6F;
constexpr float kGradientBlur = 0.75F;
/// In cells.
constexpr float kSmoothedBand = 4;

// These mirror slang/kernels/fit_tensors.slang.
struct AdamStep {
    uint64_t entries;
    uint64_t gradient;
    uint64_t means;
    uint64_t squares;
    uint32_t count;
    uint32_t step;
    float rate;
    float low;
    float high;
};

struct Relaxation {
    uint64_t from;
    uint64_t to;
    glm::uvec3 shape;
    float smoothing;
    glm::vec3 cell;
    float band;
};

size_t longestOf(const std::vector<size_t>& gridShape) {
    return std::max({gridShape[0], gridShape[1], gridShape[2]});
}

/// Interpolates linearly between the centres of cells. For twice as many, that keeps a quadratic B-spline as it is.
TensorValues resampledAlong(const TensorValues& from, size_t axis, size_t length) {
    const size_t before = from.shape[axis];
    const size_t inner = entryCount({from.shape.begin() + static_cast<ptrdiff_t>(axis) + 1, from.shape.end()});
    TensorValues to{from.shape};
    to.shape[axis] = length;
    to.values.reserve(entryCount(to.shape));
    for (size_t start = 0; start < from.values.size(); start += before * inner)
        for (size_t i = 0; i < length; ++i) {
            const float place = std::max(
                (static_cast<float>(i) + 0.5F) * static_cast<float>(before) / static_cast<float>(length) - 0.5F, 0.0F);
            const auto low = static_cast<size_t>(place);
            const size_t high = std::min(low + 1, before - 1);
            for (size_t k = 0; k < inner; ++k)
                to.values.push_back(std::lerp(from.values[start + low * inner + k],
                                              from.values[start + high * inner + k], place - static_cast<float>(low)));
        }
    return to;
}

} // namespace

TensorOptimizer::TensorOptimizer(Program& program, size_t index)
    : program_(program), index_(index),
      descend_(program.context(), CompileRequest{.module = "kernels.fit_tensors", .entryPoint = "descend"}),
      relax_(program.context(), CompileRequest{.module = "kernels.fit_tensors", .entryPoint = "relax"}) {
    if (!use().field->tensor.isGrid())
        return;
    // Entries that are given lose no detail.
    const bool hasOwnCells = use().given || !use().shape.empty();
    const size_t coarsest = hasOwnCells ? longestOf(shapeOf(program.scene(), use())) : kMostFirstCells / 2 + 1;
    while (gridResolution(program.scene(), use()) >> (refinements_ + 1) >= coarsest)
        ++refinements_;
}

void TensorOptimizer::begin(int refinementsLeft) {
    TensorUse& tensor = program_.edit().tensors[index_];
    const bool isAtStart = shape_.empty() && !tensor.given && tensor.shape.empty();
    if (tensor.field->tensor.isGrid()) {
        const size_t cells = gridResolution(program_.scene(), tensor) >> std::min(refinementsLeft, refinements_);
        const std::vector<size_t> shape = gridShape(program_.scene(), tensor, cells);
        if (isAtStart) {
            tensor.shape = shape;
        } else if (cells > longestOf(shapeOf(program_.scene(), tensor))) {
            TensorValues values = program_.tensors().download(index_);
            for (size_t axis = 0; axis < 3; ++axis)
                values = resampledAlong(values, axis, shape[axis]);
            tensor.give(std::move(values), "a fitted tensor");
        }
    }
    program_.forgetBounds();
    program_.refresh();

    shape_ = shapeOf(program_.scene(), tensor);
    Device& device = program_.context().device();
    means_ = Buffer(device, entryCount(shape_) * sizeof(float), "a fit's state");
    squares_ = Buffer(device, means_.size(), "a fit's state");
    if (holdsDistances())
        scratch_ = Buffer(device, means_.size(), "a fit's state");
    steps_ = 0;
    rate_ = usualStep();
}

float TensorOptimizer::usualStep() const {
    if (holdsDistances())
        return kSurfaceStep * smallest(cellSize());
    if (const std::optional<Interval>& range = use().field->range)
        return kRangeStep * (range->high - range->low);
    const std::vector<float> entries = program_.tensors().download(index_).values;
    if (use().isTexels()) {
        // A sky has no natural unit, and a texture's colours are mostly below 1.
        const auto mean =
            static_cast<float>(std::reduce(entries.begin(), entries.end(), 0.0) / static_cast<double>(entries.size()));
        return kRangeStep * (isSky() && mean > 0 ? 2 * mean : std::max(2 * mean, 1.0F));
    }
    const double squares =
        std::transform_reduce(entries.begin(), entries.end(), 0.0, std::plus(), [](double x) { return x * x; });
    return kRelativeStep *
           (squares > 0 ? static_cast<float>(std::sqrt(squares / static_cast<double>(entries.size()))) : 1);
}

bool TensorOptimizer::isSky() const {
    return use().isTexels() && std::ranges::find(program_.scene().images, index_, &ImageUse::tensor)->isEnvironment;
}

size_t TensorOptimizer::cells() const {
    return use().field->tensor.isGrid() ? longestOf(shape_) : 0;
}

glm::vec3 TensorOptimizer::cellSize() const {
    return cells() > 0 ? gridSize(program_.scene(), use()) / glm::vec3(shape_[0], shape_[1], shape_[2]) : glm::vec3(0);
}

void TensorOptimizer::step(float pace) {
    DeviceTensors& tensors = program_.tensors();
    const Interval limits = use().field->limits.value_or(Interval{-FLT_MAX, FLT_MAX});
    const size_t count = entryCount(shape_);
    const Buffer& gradient = tensors.gradient(index_);
    if (holdsDistances())
        relaxTwice(gradient, {kGradientBlur, kGradientBlur}, FLT_MAX);
    descend_.set("adam",
                 AdamStep{tensors.entries(index_).address(), gradient.address(), means_.address(), squares_.address(),
                          static_cast<uint32_t>(count), ++steps_, pace * rate_, limits.low, limits.high});
    runForEntries(descend_, count);
    tensors.showEntries(index_);
    if (!holdsDistances())
        return;
    const float fairing = kFairing * std::sqrt(pace);
    relaxTwice(tensors.entries(index_), {fairing + kSmoothing * pace, -fairing}, kSmoothedBand * largest(cellSize()));
    relaxTwice(tensors.entries(index_), {0, 0}, 0);
}

void TensorOptimizer::relaxTwice(const Buffer& values, std::array<float, 2> smoothings, float band) {
    Relaxation grid{
        values.address(), scratch_.address(), glm::uvec3(shape_[0], shape_[1], shape_[2]), 0, cellSize(), band};
    for (const float smoothing : smoothings) {
        grid.smoothing = smoothing;
        runForEntries(relax_.set("grid", grid), entryCount(shape_));
        std::swap(grid.from, grid.to);
    }
}

void TensorOptimizer::withoutSolid(const std::function<void()>& work) {
    Buffer& entries = program_.tensors().entries(index_);
    Device& device = program_.context().device();
    const auto restore = [&] { device.submit([&](Commands& commands) { commands.copy(scratch_, entries); }); };
    device.submit([&](Commands& commands) {
        commands.copy(entries, scratch_);
        commands.fill(entries, std::bit_cast<uint32_t>(glm::length(gridSize(program_.scene(), use()))));
    });
    try {
        work();
    } catch (...) {
        restore();
        throw;
    }
    restore();
}

} // namespace isograd
