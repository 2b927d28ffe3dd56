#include "io/load.h"

#include "compiler/compiler.h"
#include "io/read.h"

namespace isograd {

Scene loadScene(Compiler& compiler, const SceneSource& source) {
    return readScene(source,
                     [&](const std::vector<std::filesystem::path>& modules) { return compiler.reflect(modules); });
}

} // namespace isograd
