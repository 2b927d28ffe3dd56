#pragma once

#include "isograd/fit.h"
#include "optimize/fitter.h"

namespace isograd {

/// A view that a fit has not seen, beside the result.
struct HeldOutPictures : HeldOutView {
    Image photograph;
    /// Where the photograph is cut out, this has the usual colour of its background around the objects.
    Image result;
};

/// Up to eight, spread through the scene's list.
std::vector<HeldOutPictures> judgeHeldOut(const Scene& scene, Fitter& fitter);

} // namespace isograd
