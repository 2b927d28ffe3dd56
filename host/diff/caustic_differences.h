#pragma once

#include "diff/gradient_rows.h"
#include "image/image.h"
#include "render/path_tracer.h"

namespace isograd {

/// The light that photons bring to a picture, which the tape leaves out, and its derivatives. A photon's cell is a
/// step function of every parameter, so those are central differences, with the same photons and paths on both sides.
class CausticDifferences {
public:
    explicit CausticDifferences(Program& program) : program_(program), tracer_(program, PathLight::OnlyPhotons) {}

    /// At the program's numbers. `change` refers to the same view and samples.
    Image render(const View& view, SampleRange samples, RenderStatistics& statistics);

    /// The derivative as these parameters move together.
    Image change(std::span<const Parameter> parameters, RenderStatistics& statistics);

private:
    Image trace(RenderStatistics& statistics);
    const Value& valueAt(uint32_t word);

    Program& program_;
    PathTracer tracer_;
    Film film_;
    View view_;
    SampleRange samples_;
    std::vector<Value> values_;
};

} // namespace isograd
