#include "program/load.h"

#include "program/context.h"
#include "scene/read.h"

namespace isograd {

Scene loadScene(Compiler& compiler, const SceneSource& source) {
    return readScene(source,
                     [&](const std::vector<std::filesystem::path>& modules) { return compiler.reflect(modules); });
}

Scene loadScene(Context& context, const SceneSource& source) {
    return loadScene(context.compiler(), source);
}

} // namespace isograd
