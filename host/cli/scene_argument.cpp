#include "cli/scene_argument.h"

namespace isograd {

void SceneArgument::declare(Options& options, const std::string& name) {
    options
        .positional(name, &file_,
                    "A scene; or a .slang or GLSL file, a mesh or a type's name, to show on a default stage")
        .required();
    options.add("--set", "PATH=VALUE", &overrides_, "Replace a key of the scene. The value is TOML, or a bare word");
    options.add("--type", "NAME", &stagedType_, "Which type of a .slang file to show (default: its last shape)");
    options.add("--function", "NAME", &function_,
                "Which function of a GLSL shader to show (default: the one it marches)");
}

SceneSource SceneArgument::source() const {
    SceneSource source{.file = file_, .stagedType = stagedType_, .function = function_};
    for (const std::string& text : overrides_)
        source.overrides.push_back(Override::parse(text));
    return source;
}

} // namespace isograd
