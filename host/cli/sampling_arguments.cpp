#include "cli/sampling_arguments.h"

#include "cli/common.h"

#include <fmt/format.h>

namespace isograd {

void SamplingArguments::declare(Options& options) {
    options.add("--size", "WxH", &size_, "In place of render.size");
    options.add("--samples", "N", &samples_, "In place of render.samples");
    options.add("--seed", "N", &seed_, "In place of render.seed");
}

SceneSource SamplingArguments::applyTo(SceneSource source) const {
    if (size_) {
        const auto [width, height] = parseSize(*size_);
        source.overrides.push_back({"render.size", fmt::format("[{}, {}]", width, height), "--size"});
    }
    if (samples_)
        source.overrides.push_back({"render.samples", *samples_, "--samples"});
    if (seed_)
        source.overrides.push_back({"render.seed", *seed_, "--seed"});
    return source;
}

} // namespace isograd
