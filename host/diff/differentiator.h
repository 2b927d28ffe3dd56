#pragma once

#include "diff/gradient_rows.h"
#include "image/image.h"
#include "program/program.h"
#include "render/integrator.h"

#include <optional>

namespace isograd {

class CausticDifferences;
class Tape;

/// The parts of a picture's derivative, as bits.
enum Term : uint32_t {
    /// Shading, with hits and normals that move, over all bounces.
    kInteriorTerm = 1,
    /// Edges that the camera sees, directly or in a mirror: outlines, creases, seams and the horizon.
    kSilhouetteTerm = 2,
    /// Edges that light passes on its way to a surface, and the caustics of photons.
    kShadowTerm = 4,
    kAllTerms = 7,
};

/// What to differentiate.
struct GradientRequest {
    View view;
    SampleRange samples;
    uint32_t terms = kAllTerms;
    /// In place of the light, the picture is 1 where an object that is not endless is seen, and 0 elsewhere.
    bool isOutline = false;
};

/// A picture and its derivative.
struct DerivativeImage {
    Image value;
    Image derivative;
};

/// A picture and the derivatives of its pixels by every parameter.
struct Jacobian {
    Image value;
    /// One for each parameter, with three floats for each pixel.
    std::vector<std::vector<float>> columns;
};

/// Derivatives of the path tracer's picture, whichever integrator the scene names. The samples are the path tracer's.
///
///     Differentiator differentiator(program, parametersOf(scene, {scene.find("objects.ball.position.x")}));
///     Image derivative = differentiator.forward({View::of(program), {0, 64}}).derivative;
class Differentiator {
public:
    Differentiator(Program& program, const std::vector<Parameter>& parameters, std::vector<TrackedTensor> tensors = {});
    ~Differentiator();

    /// Forward mode: the derivative of every pixel as all the parameters and entries move together.
    DerivativeImage forward(const GradientRequest& request);

    /// Reverse mode: the gradient of the sum over pixels and channels of `weights` times the picture, in one pass.
    /// Those by tensors are left in `DeviceTensors::derivatives`.
    std::vector<double> reverse(const GradientRequest& request, const Image& weights);

    /// Adds to such a gradient, for weights on the device. They count for each sample, and their w weighs the distance
    /// to what the camera sees. Returns false if the tensors' gradients are spoilt; clear them and begin again.
    [[nodiscard]] bool addGradient(const GradientRequest& request, const Buffer& weights, std::span<double> gradient);
    void clearTensorGradients();

    /// Compiles all that reverse mode needs, side by side, and does some other work meanwhile. Its first use would too.
    void compileReverse(const std::function<void()>& beside);

    /// Reverse mode, once for each channel.
    Jacobian jacobian(const GradientRequest& request);

    /// Throws an InputError if tensors are tracked and caustics, which have no derivative by them, matter to the
    /// picture. `addGradient` and `sumValues` leave caustics out, so their callers must ask.
    void requireFaintCaustics(const GradientRequest& request);

    /// The picture alone.
    Image value(const GradientRequest& request);
    /// The same as a float4 for each pixel on the device, summed over its samples.
    void sumValues(const GradientRequest& request, const Buffer& sums);

    /// Over all calls so far.
    const RenderStatistics& statistics() const;
    void resetStatistics();

    /// Told the share of a call that is done.
    void setProgress(std::function<void(double)> progress) { progress_ = std::move(progress); }

private:
    Kernel& prepareReverse(const View& view);
    /// Adds the light of photons to a picture, and tells whether there is any.
    bool addCaustics(const GradientRequest& request, Image& picture);
    /// Their derivative, after that.
    Image causticChange(std::span<const Parameter> parameters);
    void reserve(Buffer& buffer, size_t bytes);

    Program& program_;
    Device& device_;
    std::vector<Parameter> parameters_;
    uint32_t parameterCount_;
    std::vector<TrackedTensor> tensors_;
    /// For each word of the parameter buffer, the number of its parameter or -1.
    std::vector<int32_t> slots_;
    std::unique_ptr<Tape> tape_;
    /// No ray moves with the parameters, so reverse mode needs only the shading.
    bool onlyShades_;
    std::unique_ptr<CausticDifferences> caustics_;
    std::optional<Kernel> forwardKernel_;
    std::optional<Kernel> reverseKernel_;
    std::optional<RowSummer> summer_;
    Buffer slotBuffer_;
    Buffer derivatives_;
    Buffer weights_;
    std::function<void(double)> progress_;
};

/// Sentences about what the derivatives so far have missed.
std::vector<std::string> gradientWarnings(const Differentiator& differentiator);

} // namespace isograd
