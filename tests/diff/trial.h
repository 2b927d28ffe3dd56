#pragma once

#include "diff/differences.h"
#include "support/pictures.h"
#include "support/still_life.h"

#include <glm/geometric.hpp>

namespace isograd::test {

constexpr double kShadingLimit = 0.02;
constexpr double kGeometryLimit = 0.05;
constexpr double kEdgeLimit = 0.1;

/// The distance between two images' sums over blocks, as a share of the second's.
inline double blockError(const Image& image, const Image& truth, int side = 16) {
    const auto ours = blockMeans(image, side);
    const auto theirs = blockMeans(truth, side);
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < ours.size(); ++i) {
        error += glm::dot(ours[i] - theirs[i], ours[i] - theirs[i]);
        size += glm::dot(theirs[i], theirs[i]);
    }
    REQUIRE(size > 0);
    return std::sqrt(error / size);
}

/// One parameter's derivative by differences, to hold autodiff against.
class Trial {
public:
    Trial(const SceneSource& source, const std::string& path, uint32_t samples, std::optional<float> step = {})
        : program_(context(), loadScene(context().compiler(), source)),
          value_(program_.scene().find(path)), request_{View::of(program_), {0, samples}},
          truth_(differenceImage(program_, value_, step.value_or(differenceStepFor(program_, value_)), request_.view,
                                 request_.samples)),
          differentiator_(program_, parametersOf(program_.scene(), {value_})) {}

    double error(uint32_t terms = kAllTerms) {
        request_.terms = terms;
        const double error = blockError(differentiator_.forward(request_).derivative, truth_);
        UNSCOPED_INFO(value_.path << " with terms " << terms << ": " << error);
        CHECK(differentiator_.statistics().badSamples == 0);
        return error;
    }

private:
    Program program_;
    Value value_;
    GradientRequest request_;
    Image truth_;
    Differentiator differentiator_;
};

} // namespace isograd::test
