// The build runs this to compile all that depends on no scene. It goes beside the compiler's worker, where every
// `Compiler` looks before it asks its own cache.

#include "base/parallel.h"
#include "linking/linked_kernels.h"
#include "platform/installation.h"

#include <cstdio>

int main() try {
    using namespace isograd;
    std::filesystem::remove_all(precompiledFolder());
    Compiler compiler({.cache = precompiledFolder()});
    const std::vector<CompileRequest> requests = templateRequests(compiler.reflect());
    parallelFor(requests.size(), 1, [&](size_t i) { compiler.compile(requests[i]); });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
