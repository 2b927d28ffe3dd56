#pragma once

#include "cli/command.h"
#include "isograd/scene_source.h"

namespace isograd {

/// The SCENE argument and --set.
class SceneArgument {
public:
    void declare(Options& options, const std::string& name = "SCENE");

    SceneSource source() const;

private:
    std::filesystem::path file_;
    std::vector<std::string> overrides_;
    std::string stagedType_;
    std::string function_;
};

} // namespace isograd
