#include "compiler/compiler.h"

#include "base/hash.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "compiler/outcome_cache.h"
#include "compiler/shader_file.h"
#include "compiler/worker_process.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "platform/installation.h"

#include <atomic>
#include <mutex>

namespace isograd {
namespace {

namespace fs = std::filesystem;

/// The files that the user named.
std::vector<fs::path> namedFiles(const CompileRequest& request) {
    std::vector<fs::path> files = request.userModules;
    if (!request.file.empty())
        files.push_back(request.file);
    for (fs::path& file : files)
        file = ModuleName::of(file).file;
    return files;
}

fs::path canonicalSource(const fs::path& file) {
    ModuleName name = ModuleName::of(file);
    readTextFile(name.file); // For its message, which names the file as the user did.
    name.file = fs::weakly_canonical(fs::absolute(name.file));
    return name.spelled();
}

/// What to blame when there is no line to point at.
std::string subjectOf(const CompileRequest& request) {
    std::vector<std::string> names;
    for (const fs::path& file : namedFiles(request))
        names.push_back(file.string());
    if (names.empty())
        return request.module.empty() ? "isograd.slang" : request.module;
    return join(names, ", ");
}

/// Slang knows canonical paths; users know the ones that they typed.
std::string withTypedPaths(std::string message, const CompileRequest& request) {
    for (const fs::path& file : namedFiles(request))
        message = replaceAll(message, fs::weakly_canonical(fs::absolute(file)).string() + ":", file.string() + ":");
    return message;
}

std::vector<fs::path> filesRead(const Outcome& outcome) {
    std::vector<fs::path> files;
    for (const Dependency& dependency : outcome.dependencies)
        if (!dependency.hash.empty())
            files.push_back(dependency.path);
    return files;
}

} // namespace

struct Compiler::State {
    explicit State(const CompilerOptions& options)
        : library(fs::weakly_canonical(fs::absolute(options.library.empty() ? slangFolder() : options.library))),
          timeLimitSeconds(options.timeLimitSeconds),
          cachePath(options.cache.empty() ? cacheFolder() : fs::absolute(options.cache)), cache(cachePath) {}

    Outcome run(const CompileRequest& request, const std::vector<std::string>& entryPoints) {
        const Stopwatch stopwatch;
        CompileJob job = {library, request, entryPoints, cachePath};
        for (fs::path& file : job.request.userModules)
            file = canonicalSource(file);
        if (!request.file.empty())
            job.request.file = canonicalSource(request.file);

        std::optional<Outcome> outcome = cache.load(job);
        if (!outcome) {
            ++compilations;
            outcome = ask(job, request);
            job.seeksCulprit = outcome->isCrash;
            if (const std::string cause = job.seeksCulprit ? ask(job, request).error : ""; !cause.empty())
                outcome->error = cause;
            if (outcome->error.starts_with(kUnplacedFailure))
                throw InputError(subjectOf(request) + ": " + outcome->error);
            if (!outcome->error.empty())
                throw InputError(withTypedPaths(outcome->error, request));
            cache.store(job, *outcome);
        }
        seconds += stopwatch.seconds();
        return std::move(*outcome);
    }

    Outcome ask(const CompileJob& job, const CompileRequest& request) {
        return decodeOutcome(runningWorker()->ask(encode(job), subjectOf(request), timeLimitSeconds));
    }

    std::shared_ptr<WorkerProcess> runningWorker() {
        const std::scoped_lock lock(mutex);
        if (!worker || !worker->isRunning())
            worker = std::make_shared<WorkerProcess>();
        return worker;
    }

    fs::path library;
    double timeLimitSeconds;
    fs::path cachePath;
    OutcomeCache cache;
    std::mutex mutex;
    std::shared_ptr<WorkerProcess> worker;
    std::atomic<double> seconds = 0;
    std::atomic<int> compilations = 0;
};

Compiler::Compiler(const CompilerOptions& options) : state_(std::make_unique<State>(options)) {}

Compiler::~Compiler() = default;

Catalog Compiler::reflect(const std::vector<fs::path>& userModules) {
    Outcome outcome = state_->run({.userModules = userModules}, {});
    Catalog catalog = {.types = std::move(outcome.types), .files = filesRead(outcome)};
    const fs::path prefix = state_->library / "isograd";
    std::string hashes;
    for (const Dependency& dependency : outcome.dependencies)
        hashes += dependency.path.native().starts_with(prefix.native()) ? dependency.hash : "";
    catalog.libraryHash = hashHex(hashes);
    for (size_t i = 0; i < userModules.size(); ++i)
        catalog.userImports.push_back(userModuleAlias(i));
    return catalog;
}

CompiledKernel Compiler::compile(const CompileRequest& request) {
    return std::move(compile(request, {request.entryPoint}).front());
}

std::vector<CompiledKernel> Compiler::compile(const CompileRequest& request,
                                              const std::vector<std::string>& entryPoints) {
    Outcome outcome = state_->run(request, entryPoints);
    for (CompiledKernel& kernel : outcome.kernels)
        kernel.files = filesRead(outcome);
    return std::move(outcome.kernels);
}

const fs::path& Compiler::cache() const {
    return state_->cachePath;
}

double Compiler::seconds() const {
    return state_->seconds;
}

int Compiler::compilations() const {
    return state_->compilations;
}

} // namespace isograd
