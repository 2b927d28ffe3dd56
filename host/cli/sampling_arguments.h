#pragma once

#include "cli/command.h"
#include "isograd/scene_source.h"

namespace isograd {

/// The options --size, --samples and --seed, which are short for keys of `[render]`.
class SamplingArguments {
public:
    void declare(Options& options);

    /// The source with these as its last overrides.
    SceneSource applyTo(SceneSource source) const;

private:
    std::optional<std::string> size_;
    std::optional<std::string> samples_;
    std::optional<std::string> seed_;
};

} // namespace isograd
