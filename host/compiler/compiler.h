#pragma once

#include "compiler/catalog.h"
#include "compiler/compiled_kernel.h"

#include <map>
#include <memory>

namespace isograd {

enum class Target { Spirv, Hlsl, Glsl, Metal, Wgsl };

/// What to compile. Give either `module` or `file`.
struct CompileRequest {
    std::string module;         ///< A module under slang/ ("kernels.render"), or a key of `generated`.
    std::filesystem::path file; ///< A Slang file anywhere. It may import the files beside it.
    std::string entryPoint;     ///< Empty for the module's only compute entry point.
    std::vector<std::filesystem::path> userModules; ///< Slang or GLSL, imported as Catalog::userImports says.
    std::map<std::string, std::string> generated;   ///< Text by module name. Any module may import these.
    Target target = Target::Spirv;
    bool isForLinking = false; ///< Asks for SPIR-V in which constants can be followed, and which is quick to copy.
};

struct CompilerOptions {
    std::filesystem::path library; ///< The folder of isograd.slang; empty for the one that came with the program.
    std::filesystem::path cache;   ///< Empty for cacheFolder().
    double timeLimitSeconds = 600; ///< Some mistakes make Slang run forever.
};

/// Slang source in, reflection and kernels out, by way of a disk cache that is keyed by the sources' content.
///
/// Slang itself runs in a child process, which starts at the first miss of the cache. An error in the source, and a
/// crash or a hang of Slang, throw InputError. Threads that call at once are served at once, and a CancellationScope
/// ends a call.
class Compiler {
public:
    explicit Compiler(const CompilerOptions& options = {});
    ~Compiler();

    /// The structs of `import isograd;` and of the user's modules.
    Catalog reflect(const std::vector<std::filesystem::path>& userModules = {});

    CompiledKernel compile(const CompileRequest& request);

    /// Several entry points of one module, in the order given.
    std::vector<CompiledKernel> compile(const CompileRequest& request, const std::vector<std::string>& entryPoints);

    /// Where results are kept between runs; empty if they are not.
    const std::filesystem::path& cache() const;

    /// Wall-clock seconds spent in these calls so far.
    double seconds() const;

    /// How many of them missed the cache and ran Slang.
    int compilations() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace isograd
