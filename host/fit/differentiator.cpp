#include "fit/differentiator.h"

#include "base/error.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace isograd {
namespace {

/// As in slang/engine/gradients/pass.slang.
struct Pass {
    View view;
    uint32_t maxBounces;
    float edgeWidth;
    uint32_t terms;
    uint32_t isOutline;
    uint32_t firstPixel;
    uint32_t pixelCount;
    uint32_t firstSample;
    uint32_t sampleCount;
};

struct PassStatus {
    uint32_t wasCutShort;
    uint32_t badSamples;
    uint32_t hasRefracted;
};

/// A run's results stay within this many floats, and a run within this many pixels.
constexpr size_t kMaxRunFloats = size_t{1} << 24;
constexpr size_t kMaxRunPixels = size_t{1} << 18;

constexpr uint32_t kPartialSums = 256;

/// The band around edges, in pixels at the camera's target, and at most as a share of a typical object. A wider band
/// has less noise and more bias.
constexpr float kEdgePixels = 0.5F;
constexpr float kMostEdgeShare = 0.01F;

float pixelSizeAtTarget(const Scene& scene, const View& view) {
    const Record camera{scene.camera.layout, view.cameraQuad};
    const auto has = [&](const char* field) { return camera.layout->field(field) != nullptr; };
    float height = kInfinity;
    if (has("fov") && has("position") && has("target")) {
        const float distance = glm::distance(scene.getFloat3(camera, "position"), scene.getFloat3(camera, "target"));
        height = 2 * distance * std::tan(glm::radians(scene.getFloat(camera, "fov")) / 2);
    } else if (has("height")) {
        height = scene.getFloat(camera, "height");
    }
    return height / static_cast<float>(view.size.y);
}

/// Turns the sums of a run into means, in their place in the picture.
void readMeans(const Buffer& sums, std::span<glm::vec4> pixels, uint32_t samples) {
    sums.downloadBytes(std::as_writable_bytes(pixels));
    for (glm::vec4& pixel : pixels)
        pixel = {glm::vec3(pixel) / static_cast<float>(samples), 1};
}

Image blankImage(const View& view) {
    return {static_cast<int>(view.size.x), static_cast<int>(view.size.y)};
}

} // namespace

std::vector<Parameter> parametersOf(const Scene& scene, const std::vector<Value>& values) {
    std::vector<Parameter> parameters;
    for (const Value& value : values) {
        if (value.field->kind != FieldKind::Float)
            throw InputError(fmt::format("{} is not a float, so it has no derivative", value.path));
        if (!value.differentiable)
            throw InputError(fmt::format("{} is declared no_diff or const, so it has no derivative", value.path));
        for (uint32_t word = value.word; word < value.word + value.count; ++word) {
            Parameter& words = parameters.emplace_back(1, word);
            for (const FitView& view : scene.fit ? scene.fit->views : std::vector<FitView>{}) {
                if (std::ranges::count(view.inheritedWords, word - scene.camera.word()) > 0)
                    words.push_back(view.camera.word() + word - scene.camera.word());
            }
        }
    }
    return parameters;
}

Differentiator::Differentiator(Program& program, const std::vector<Parameter>& parameters)
    : program_(program), device_(program.context().device()), parameterCount_(static_cast<uint32_t>(parameters.size())),
      status_(device_, sizeof(PassStatus)), mostSamples_(device_.info().isSoftware ? 8 : 256) {
    std::vector<int32_t> slots(program.scene().parameters.size(), -1);
    for (size_t slot = 0; slot < parameters.size(); ++slot) {
        for (const uint32_t word : parameters[slot])
            slots.at(word) = static_cast<int32_t>(slot);
    }
    slots_ = Buffer::from(device_, slots, "the parameters");
}

Kernel& Differentiator::prepare(std::optional<Kernel>& kernel, const std::string& module) {
    if (!kernel) {
        kernel = program_.kernel(module);
        kernel->bind("slots", slots_).bind("passStatus", status_);
    }
    return *kernel;
}

void Differentiator::reserve(Buffer& buffer, size_t bytes) {
    if (!buffer || buffer.size() < bytes)
        buffer = Buffer(device_, bytes, "the derivatives");
}

/// Also makes sure that the objects' boxes hold the band.
float Differentiator::edgeWidth(const View& view) {
    const float width =
        std::min(kEdgePixels * pixelSizeAtTarget(program_.scene(), view), kMostEdgeShare * program_.typicalSize());
    if (margin_ < width) {
        margin_ = 1.5F * width;
        program_.setMargin(margin_);
        program_.refresh();
    }
    return width;
}

std::vector<Differentiator::Run> Differentiator::runsOf(const View& view, size_t floatsPerPixel) const {
    // Until the pace is known, a run is short enough for one sample of it to be safe.
    const auto paced = std::max(static_cast<size_t>(pixelSamplesPerSubmit_.amount()), size_t{1} << 16);
    const size_t most = std::clamp(kMaxRunFloats / floatsPerPixel, size_t{1}, std::min(kMaxRunPixels, paced));
    std::vector<Run> runs;
    for (size_t first = 0; first < view.pixels(); first += most)
        runs.push_back({static_cast<uint32_t>(first), static_cast<uint32_t>(std::min(most, view.pixels() - first))});
    return runs;
}

void Differentiator::accumulate(Kernel& kernel, const GradientRequest& request, Run run, const Buffer& outputs) {
    reserve(values_, run.count * sizeof(glm::vec4));
    kernel.bind("values", values_);
    Pass pass{request.view,
              program_.scene().render.bounces,
              edgeWidth(request.view),
              request.terms,
              request.isOutline ? 1U : 0U,
              run.first,
              run.count,
              0,
              0};
    PassStatus status{};
    for (uint32_t done = 0; done < request.samples.count;) {
        const double paced = std::clamp<double>(pixelSamplesPerSubmit_.amount() / run.count, 1, mostSamples_);
        pass.firstSample = request.samples.first + done;
        pass.sampleCount = std::min(static_cast<uint32_t>(paced), request.samples.count - done);
        kernel.set("pass", pass);
        const double seconds = device_.submit([&](Commands& commands) {
            if (done == 0) {
                for (const Buffer* buffer : std::initializer_list<const Buffer*>{&values_, &outputs, &status_})
                    commands.fill(*buffer);
            }
            kernel.dispatch(commands, run.count);
        });
        statistics_.deviceSeconds += seconds;
        pixelSamplesPerSubmit_.record(static_cast<double>(run.count) * pass.sampleCount, seconds);
        done += pass.sampleCount;

        status = status_.download<PassStatus>().front();
        if (status.wasCutShort != 0 && mostSamples_ > 1) {
            mostSamples_ = std::max(pass.sampleCount / 2, 1U);
            done = 0;
        }
        if (progress_) {
            const double pixels = run.first + static_cast<double>(run.count) * done / request.samples.count;
            progress_(pixels / static_cast<double>(request.view.pixels()));
        }
    }
    statistics_.badSamples += status.badSamples;
    statistics_.hitLoopLimit |= status.wasCutShort != 0;
    hasRefracted_ |= status.hasRefracted != 0;
}

DerivativeImage Differentiator::forward(const GradientRequest& request) {
    Kernel& kernel = prepare(forwardKernel_, "kernels.forward");
    DerivativeImage result{blankImage(request.view), blankImage(request.view)};
    for (const Run run : runsOf(request.view, 4)) {
        reserve(derivatives_, run.count * sizeof(glm::vec4));
        accumulate(kernel.bind("derivatives", derivatives_), request, run, derivatives_);
        readMeans(values_, result.value.pixels().subspan(run.first, run.count), request.samples.count);
        readMeans(derivatives_, result.derivative.pixels().subspan(run.first, run.count), request.samples.count);
    }
    return result;
}

std::vector<double> Differentiator::reverse(const GradientRequest& request, const Image& weights) {
    if (weights.pixels().size() != request.view.pixels())
        throw InputError("the weights of a gradient need the picture's size");
    Kernel& kernel = prepare(reverseKernel_, "kernels.reverse");
    if (!sumKernel_)
        sumKernel_ = Kernel(program_.context(), CompileRequest{.module = "kernels.sum_rows"});
    reserve(partialSums_, size_t{parameterCount_} * kPartialSums * sizeof(float));

    std::vector<double> gradient(parameterCount_);
    for (const Run run : runsOf(request.view, parameterCount_)) {
        reserve(derivatives_, size_t{run.count} * parameterCount_ * sizeof(float));
        reserve(weights_, run.count * sizeof(glm::vec4));
        weights_.upload(weights.pixels().subspan(run.first, run.count));
        kernel.bind("gradientRows", derivatives_).bind("pixelWeights", weights_).set("rows", glm::uvec2(1, run.count));
        accumulate(kernel, request, run, derivatives_);

        sumKernel_->bind("gradientRows", derivatives_).bind("partialSums", partialSums_);
        sumKernel_->set("rowCount", run.count).set("partCount", kPartialSums);
        statistics_.deviceSeconds += sumKernel_->run(kPartialSums, parameterCount_);
        const auto parts = partialSums_.download<float>(size_t{parameterCount_} * kPartialSums);
        for (size_t i = 0; i < parts.size(); ++i)
            gradient[i / kPartialSums] += static_cast<double>(parts[i]) / request.samples.count;
    }
    return gradient;
}

Jacobian Differentiator::jacobian(const GradientRequest& request) {
    Kernel& kernel = prepare(reverseKernel_, "kernels.reverse");
    Jacobian result{blankImage(request.view), std::vector<std::vector<float>>(parameterCount_)};
    for (const Run run : runsOf(request.view, size_t{3} * parameterCount_)) {
        const uint32_t rows = 3 * run.count;
        reserve(derivatives_, size_t{rows} * parameterCount_ * sizeof(float));
        reserve(weights_, sizeof(glm::vec4));
        kernel.bind("gradientRows", derivatives_).bind("pixelWeights", weights_).set("rows", glm::uvec2(3, rows));
        accumulate(kernel, request, run, derivatives_);

        readMeans(values_, result.value.pixels().subspan(run.first, run.count), request.samples.count);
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

} // namespace isograd
