#include "isograd/types.h"

#include "api/boundary.h"
#include "io/description.h"
#include "io/read.h"
#include "io/starter.h"

namespace isograd {

std::vector<TypeDescription> describeTypes(const Engine& engine, const std::vector<std::filesystem::path>& files) {
    return guarded([&] {
        std::vector<std::filesystem::path> modules;
        for (const std::filesystem::path& file : files)
            std::ranges::copy(modulesOf({.file = file}), std::back_inserter(modules));
        return describeCatalog(EngineAccess::context(engine)->compiler().reflect(modules));
    });
}

StarterFiles writeStarterFiles(const std::filesystem::path& name) {
    return guarded([&] { return writeStarter(name); });
}

} // namespace isograd
