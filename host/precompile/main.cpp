// The build runs this to compile all that depends on no scene. It goes beside the compiler's worker, where every
// `Compiler` looks before it asks its own cache.

#include "base/parallel.h"
#include "linking/template_store.h"
#include "platform/installation.h"

#include <cstdio>

namespace isograd {
namespace {

/// Those that the host asks for as they are.
void addPlainKernels(std::vector<CompileRequest>& requests) {
    const std::map<std::string, std::vector<std::string>> entryPoints = {
        {"kernels.denoise", {"separate", "despeckle", "measure", "smooth", "combine"}},
        {"kernels.fit_loss", {"blurErrors", "weighPixels"}},
        {"kernels.fit_tensors", {"descend", "relax"}},
        {"kernels.light_history", {"reproject", "judge", "blend"}},
        {"kernels.sum_rows", {""}},
        {"kernels.texel_levels", {"shrink", "spread"}},
        {"kernels.view_display", {""}}};
    for (const auto& [module, names] : entryPoints)
        for (const std::string& name : names)
            requests.push_back({.module = module, .entryPoint = name});
}

void precompile() {
    std::filesystem::remove_all(precompiledFolder());
    Compiler compiler({.cache = precompiledFolder()});
    std::vector<CompileRequest> requests = templateRequests(compiler.reflect());
    addPlainKernels(requests);
    parallelFor(requests.size(), 1, [&](size_t i) { compiler.compile(requests[i]); });
}

} // namespace
} // namespace isograd

int main() try {
    isograd::precompile();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
