#include "diff/differentiator.h"

#include "compiler/catalog.h"
#include "diff/caustic_differences.h"
#include "diff/tape.h"
#include "isograd/error.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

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

/// The same for sums that lie column after column, with so many rows in each.
void appendMeans(const Buffer& sums, size_t rows, uint32_t samples, std::span<std::vector<float>> columns) {
    const float perSample = 1 / static_cast<float>(samples);
    size_t done = 0;
    sums.readBytes(0, rows * columns.size() * sizeof(float), [&](std::span<const std::byte> bytes) {
        for (std::span piece(reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float));
             !piece.empty();) {
            const std::span part = piece.first(std::min(piece.size(), rows - done % rows));
            std::vector<float>& column = columns[done / rows];
            const auto added = column.insert(column.end(), part.begin(), part.end());
            std::for_each(added, column.end(), [=](float& sum) { sum *= perSample; });
            done += part.size();
            piece = piece.subspan(part.size());
        }
    });
}

BufferRange pixelsOf(const Buffer& picture, Run run) {
    return picture.range(run.first * sizeof(glm::vec4), run.count * sizeof(glm::vec4));
}

/// Whether all that is tracked belongs to materials which send a ray the same way at any values.
bool tracksOnlyShading(const Scene& scene, std::vector<int32_t> slots) {
    std::vector<bool> isPlain;
    for (const Layout* type : scene.materialTypes)
        isPlain.push_back(scene.catalog->findBySlangName(type->structName)->attribute("NoMirror") != nullptr &&
                          !scene.hasMedium(*type));
    for (const Object& object : scene.objects)
        if (isPlain[object.material.type])
            std::fill_n(slots.begin() + object.material.word(), object.material.layout->words, -1);
    return std::ranges::all_of(slots, [](int32_t slot) { return slot == -1; });
}

double brightnessOf(const Image& image) {
    double sum = 0;
    for (const glm::vec4& pixel : image.pixels())
        sum += pixel.r + pixel.g + pixel.b;
    return sum;
}

void addColors(Image& sum, const Image& more) {
    for (size_t i = 0; i < sum.pixels().size(); ++i)
        sum.pixels()[i] += glm::vec4(glm::vec3(more.pixels()[i]), 0);
}

Image blankImage(const View& view) {
    return {static_cast<int>(view.size.x), static_cast<int>(view.size.y)};
}

} // namespace

Differentiator::Differentiator(Program& program, const std::vector<Parameter>& parameters,
                               std::vector<TrackedTensor> tensors)
    : program_(program), device_(program.context().device()), parameters_(parameters),
      parameterCount_(static_cast<uint32_t>(parameters.size())), tensors_(std::move(tensors)),
      slots_(slotsOf(program.scene(), parameters, tensors_)), tape_(std::make_unique<Tape>(program, slots_)),
      onlyShades_(tracksOnlyShading(program.scene(), slots_)),
      slotBuffer_(Buffer::from(device_, slots_, "the parameters")) {}

Differentiator::~Differentiator() = default;

const RenderStatistics& Differentiator::statistics() const {
    return tape_->statistics;
}

void Differentiator::resetStatistics() {
    tape_->statistics = {};
}

void Differentiator::reserve(Buffer& buffer, size_t bytes) {
    if (!buffer || buffer.size() < bytes)
        buffer = Buffer(device_, bytes, "the derivatives");
}

bool Differentiator::addCaustics(const GradientRequest& request, Image& picture) {
    if (request.isOutline || program_.photonRoutes().pairs() == 0)
        return false;
    if (!caustics_)
        caustics_ = std::make_unique<CausticDifferences>(program_);
    const Image light = caustics_->render(request.view, request.samples, tape_->statistics);
    addColors(picture, light);
    return brightnessOf(light) > 0;
}

Image Differentiator::causticChange(std::span<const Parameter> parameters) {
    return caustics_->change(parameters, tape_->statistics);
}

void Differentiator::requireFaintCaustics(const GradientRequest& request) {
    constexpr double kFaint = 0.01;
    constexpr SampleRange kFewSamples{0, 4};
    const GradientRequest glance{request.view, kFewSamples, 0, request.isOutline};
    Image light = blankImage(request.view);
    if (tensors_.empty() || !addCaustics(glance, light))
        return;
    if (const double share = brightnessOf(light) / brightnessOf(value(glance)); share > kFaint)
        throw InputError(fmt::format(
            "{:.0f}% of the picture's light is caustics of small lights, which have no derivative by a tensor or by "
            "texels. Set render.caustics = false to do without them, or make the glass or mirror a little rough",
            100 * share));
}

Image Differentiator::value(const GradientRequest& request) {
    Image image = blankImage(request.view);
    for (const Run run : runsOf(request.view, 4)) {
        tape_->play(request, run, std::nullopt, progress_);
        readMeans(tape_->values(), image.pixels().subspan(run.first, run.count), request.samples.count);
    }
    addCaustics(request, image);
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
    requireFaintCaustics(request);
    if (!forwardKernel_)
        tape_->prepare(
            Tape::Use::Forward, {[&] {
                forwardKernel_ =
                    derivativeKernel(program_, "kernels.forward", "", !tensors_.empty()).bind("slots", slotBuffer_);
            }});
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
    if (addCaustics(request, result.value) && (request.terms & kShadowTerm) != 0 && !parameters_.empty())
        addColors(result.derivative, causticChange(parameters_));
    return result;
}

void Differentiator::compileReverse(const std::function<void()>& beside) {
    const auto compile = [&] {
        if (!reverseKernel_)
            reverseKernel_ =
                derivativeKernel(program_, "kernels.reverse", onlyShades_ ? "shading" : "main", !tensors_.empty())
                    .bind("slots", slotBuffer_);
    };
    tape_->prepare(onlyShades_ ? Tape::Use::ReverseShading : Tape::Use::Reverse, {compile, beside});
}

Kernel& Differentiator::prepareReverse(const View& view) {
    if (!reverseKernel_)
        compileReverse([] {});
    const auto camera =
        std::span(slots_).subspan(size_t{view.cameraQuad} * kWordsPerQuad, program_.scene().camera.layout->words);
    return reverseKernel_->set("movesCamera", std::ranges::any_of(camera, [](int32_t slot) { return slot >= 0; }),
                               IfMissing::Ignore);
}

std::vector<double> Differentiator::reverse(const GradientRequest& request, const Image& weights) {
    if (weights.pixels().size() != request.view.pixels())
        throw InputError("the weights of a gradient need the picture's size");
    requireFaintCaustics(request);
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

    Image light = blankImage(request.view);
    if ((request.terms & kShadowTerm) == 0 || parameters_.empty() || !addCaustics(request, light))
        return gradient;
    for (size_t slot = 0; slot < parameterCount_; ++slot) {
        const Image change = causticChange(std::span(parameters_).subspan(slot, 1));
        for (size_t i = 0; i < change.pixels().size(); ++i)
            gradient[slot] += glm::dot(glm::vec3(change.pixels()[i]), glm::vec3(weights.pixels()[i]));
    }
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
    const Tape::Use reverseUse = onlyShades_ ? Tape::Use::ReverseShading : Tape::Use::Reverse;
    const int restarts = tape_->restarts;
    for (const Run run : runsOf(request.view, parameterCount_)) {
        reserve(derivatives_, size_t{run.count} * parameterCount_ * sizeof(float));
        reserve(weights_, run.count * sizeof(glm::vec4));
        device_.submit([&](Commands& commands) { commands.copy(pixelsOf(weights, run), weights_); });
        kernel.bind("gradientRows", derivatives_).bind("pixelWeights", weights_).set("rows", glm::uvec2(1, run.count));
        tape_->play(request, run, Tape::Player{&kernel, &derivatives_, reverseUse}, progress_);
        if (!tensors_.empty() && tape_->restarts != restarts)
            return false;
        if (summer_)
            tape_->statistics.deviceSeconds += summer_->addTo(gradient, derivatives_, run.count);
    }
    return true;
}

Jacobian Differentiator::jacobian(const GradientRequest& request) {
    Kernel& kernel = prepareReverse(request.view);
    const Tape::Use reverseUse = onlyShades_ ? Tape::Use::ReverseShading : Tape::Use::Reverse;
    Jacobian result{blankImage(request.view), std::vector<std::vector<float>>(parameterCount_)};
    for (const Run run : runsOf(request.view, size_t{3} * parameterCount_)) {
        const uint32_t rows = 3 * run.count;
        reserve(derivatives_, size_t{rows} * parameterCount_ * sizeof(float));
        reserve(weights_, sizeof(glm::vec4));
        kernel.bind("gradientRows", derivatives_).bind("pixelWeights", weights_).set("rows", glm::uvec2(3, rows));
        tape_->play(request, run, Tape::Player{&kernel, &derivatives_, reverseUse, 3}, progress_);

        readMeans(tape_->values(), result.value.pixels().subspan(run.first, run.count), request.samples.count);
        appendMeans(derivatives_, rows, request.samples.count, result.columns);
    }
    if (!addCaustics(request, result.value) || (request.terms & kShadowTerm) == 0)
        return result;
    for (size_t slot = 0; slot < parameterCount_; ++slot) {
        const Image change = causticChange(std::span(parameters_).subspan(slot, 1));
        for (size_t i = 0; i < result.columns[slot].size(); ++i)
            result.columns[slot][i] += change.pixels()[i / 3][static_cast<int>(i % 3)];
    }
    return result;
}

std::vector<std::string> gradientWarnings(const Differentiator& differentiator) {
    std::vector<std::string> warnings;
    if (differentiator.statistics().badSamples > 0)
        warnings.push_back(
            fmt::format("Dropped {} samples that were not finite.", differentiator.statistics().badSamples));
    return warnings;
}

} // namespace isograd
