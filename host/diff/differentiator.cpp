#include "diff/differentiator.h"

#include "diff/tape.h"
#include "isograd/error.h"

#include <fmt/format.h>

#include <bit>

namespace isograd {
namespace {

using Run = Tape::Run;

/// A run's results stay within this many floats, which any device can bind, and a run within this many pixels.
constexpr size_t kMaxRunFloats = size_t{1} << 25;
constexpr size_t kMaxRunPixels = size_t{1} << 18;

/// Runs of about equal length.
std::vector<Run> runsOf(const View& view, size_t floatsPerPixel) {
    const size_t most = std::clamp(kMaxRunFloats / std::max<size_t>(floatsPerPixel, 1) - 1, size_t{1}, kMaxRunPixels);
    const size_t count = (view.pixels() + most - 1) / most;
    std::vector<Run> runs;
    for (size_t i = 0; i < count; ++i) {
        const size_t first = view.pixels() * i / count;
        runs.push_back({static_cast<uint32_t>(first), static_cast<uint32_t>(view.pixels() * (i + 1) / count - first)});
    }
    return runs;
}

/// Turns the sums of a run into means, in their place in the picture.
void readMeans(const Buffer& sums, std::span<glm::vec4> pixels, uint32_t samples) {
    sums.downloadBytes(std::as_writable_bytes(pixels));
    for (glm::vec4& pixel : pixels)
        pixel = {glm::vec3(pixel) / static_cast<float>(samples), 1};
}

BufferRange pixelsOf(const Buffer& picture, Run run) {
    return picture.range(run.first * sizeof(glm::vec4), run.count * sizeof(glm::vec4));
}

Image blankImage(const View& view) {
    return {static_cast<int>(view.size.x), static_cast<int>(view.size.y)};
}

} // namespace

Differentiator::Differentiator(Program& program, const std::vector<Parameter>& parameters,
                               std::vector<TrackedTensor> tensors)
    : program_(program), device_(program.context().device()), parameterCount_(static_cast<uint32_t>(parameters.size())),
      tensors_(std::move(tensors)), slots_(slotsOf(program.scene(), parameters, tensors_)),
      tape_(std::make_unique<Tape>(program)), slotBuffer_(Buffer::from(device_, slots_, "the parameters")) {}

Differentiator::~Differentiator() = default;

const RenderStatistics& Differentiator::statistics() const {
    return tape_->statistics;
}

void Differentiator::resetStatistics() {
    tape_->statistics = {};
    tape_->hasRefracted = false;
}

bool Differentiator::hasRefracted() const {
    return tape_->hasRefracted;
}

void Differentiator::reserve(Buffer& buffer, size_t bytes) {
    if (!buffer || buffer.size() < bytes)
        buffer = Buffer(device_, bytes, "the derivatives");
}

Image Differentiator::value(const GradientRequest& request) {
    Image image = blankImage(request.view);
    for (const Run run : runsOf(request.view, 4)) {
        tape_->play(request, run, std::nullopt, progress_);
        readMeans(tape_->values(), image.pixels().subspan(run.first, run.count), request.samples.count);
    }
    return image;
}

void Differentiator::sumValues(const GradientRequest& request, const Buffer& sums) {
    for (const Run run : runsOf(request.view, 4)) {
        tape_->play(request, run, std::nullopt, progress_);
        device_.submit([&](Commands& commands) {
            commands.copy(pixelsOf(tape_->values(), {0, run.count}), pixelsOf(sums, run));
        });
    }
}

DerivativeImage Differentiator::forward(const GradientRequest& request) {
    if (!forwardKernel_)
        forwardKernel_ = derivativeKernel(program_, "kernels.forward").bind("slots", slotBuffer_);
    for (const TrackedTensor& tensor : tensors_)
        program_.tensors().derivatives(tensor.index).fill(std::bit_cast<uint32_t>(1.0F));
    DerivativeImage result{blankImage(request.view), blankImage(request.view)};
    for (const Run run : runsOf(request.view, 4)) {
        reserve(derivatives_, run.count * sizeof(glm::vec4));
        forwardKernel_->bind("derivatives", derivatives_);
        tape_->play(request, run, Tape::Player{&*forwardKernel_, &derivatives_}, progress_);
        readMeans(tape_->values(), result.value.pixels().subspan(run.first, run.count), request.samples.count);
        readMeans(derivatives_, result.derivative.pixels().subspan(run.first, run.count), request.samples.count);
    }
    return result;
}

Kernel& Differentiator::prepareReverse(const View& view) {
    if (!reverseKernel_)
        reverseKernel_ = derivativeKernel(program_, "kernels.reverse").bind("slots", slotBuffer_);
    const auto camera =
        std::span(slots_).subspan(size_t{view.cameraQuad} * kWordsPerQuad, program_.scene().camera.layout->words);
    return reverseKernel_->set("movesCamera", std::ranges::any_of(camera, [](int32_t slot) { return slot >= 0; }));
}

std::vector<double> Differentiator::reverse(const GradientRequest& request, const Image& weights) {
    if (weights.pixels().size() != request.view.pixels())
        throw InputError("the weights of a gradient need the picture's size");
    std::vector<glm::vec4> perSample(weights.pixels().size());
    std::ranges::transform(weights.pixels(), perSample.begin(), [&](glm::vec4 weight) {
        return glm::vec4(glm::vec3(weight) / static_cast<float>(request.samples.count), 0);
    });
    const Buffer onDevice = Buffer::from(device_, perSample, "the weights");
    std::vector<double> gradient;
    do {
        gradient.assign(parameterCount_, 0);
        clearTensorGradients();
    } while (!addGradient(request, onDevice, gradient));
    return gradient;
}

void Differentiator::clearTensorGradients() {
    for (const TrackedTensor& tensor : tensors_)
        program_.tensors().derivatives(tensor.index).fill();
}

bool Differentiator::addGradient(const GradientRequest& request, const Buffer& weights, std::span<double> gradient) {
    Kernel& kernel = prepareReverse(request.view);
    if (!summer_ && parameterCount_ > 0)
        summer_.emplace(program_.context());
    const int restarts = tape_->restarts;
    for (const Run run : runsOf(request.view, parameterCount_)) {
        reserve(derivatives_, size_t{run.count} * parameterCount_ * sizeof(float));
        reserve(weights_, run.count * sizeof(glm::vec4));
        device_.submit([&](Commands& commands) { commands.copy(pixelsOf(weights, run), weights_); });
        kernel.bind("gradientRows", derivatives_).bind("pixelWeights", weights_).set("rows", glm::uvec2(1, run.count));
        tape_->play(request, run, Tape::Player{&kernel, &derivatives_, true}, progress_);
        if (!tensors_.empty() && tape_->restarts != restarts)
            return false;
        if (summer_)
            tape_->statistics.deviceSeconds += summer_->addTo(gradient, derivatives_, run.count);
    }
    return true;
}

Jacobian Differentiator::jacobian(const GradientRequest& request) {
    Kernel& kernel = prepareReverse(request.view);
    Jacobian result{blankImage(request.view), std::vector<std::vector<float>>(parameterCount_)};
    for (const Run run : runsOf(request.view, size_t{3} * parameterCount_)) {
        const uint32_t rows = 3 * run.count;
        reserve(derivatives_, size_t{rows} * parameterCount_ * sizeof(float));
        reserve(weights_, sizeof(glm::vec4));
        kernel.bind("gradientRows", derivatives_).bind("pixelWeights", weights_).set("rows", glm::uvec2(3, rows));
        tape_->play(request, run, Tape::Player{&kernel, &derivatives_, true, 3}, progress_);

        readMeans(tape_->values(), result.value.pixels().subspan(run.first, run.count), request.samples.count);
        const auto sums = derivatives_.download<float>(size_t{rows} * parameterCount_);
        const float perSample = 1 / static_cast<float>(request.samples.count);
        for (size_t slot = 0; slot < parameterCount_; ++slot) {
            std::vector<float>& column = result.columns[slot];
            column.resize(3 * request.view.pixels());
            std::ranges::transform(std::span(sums).subspan(slot * rows, rows),
                                   column.begin() + ptrdiff_t{3} * run.first,
                                   [&](float sum) { return sum * perSample; });
        }
    }
    return result;
}

std::vector<std::string> gradientWarnings(const Differentiator& differentiator) {
    std::vector<std::string> warnings;
    if (differentiator.hasRefracted())
        warnings.emplace_back("Paths go through glass. The derivatives leave out edges that are met inside it, and the "
                              "edge of total internal reflection.");
    if (differentiator.statistics().badSamples > 0)
        warnings.push_back(
            fmt::format("Dropped {} samples that were not finite.", differentiator.statistics().badSamples));
    return warnings;
}

} // namespace isograd
