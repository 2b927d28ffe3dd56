#pragma once

#include "isograd/rendering.h"
#include "render/film.h"

#include <functional>
#include <memory>

namespace isograd {

/// A run of sample numbers. Sample i of a pixel depends only on the seed, the pixel and i.
struct SampleRange {
    uint32_t first = 0;
    uint32_t count = 0;

    uint32_t end() const { return first + count; }
};

/// Turns samples into pixels, in submits that stay short.
class IIntegrator {
public:
    virtual ~IIntegrator() = default;

    /// Forgets all samples. `totalSamples` is how many are to come.
    virtual void restart(const View& view, uint32_t totalSamples) = 0;

    /// Adds samples, which follow those before, to every pixel.
    virtual void add(SampleRange samples, const Film& film, RenderStatistics& statistics) = 0;
};

} // namespace isograd
