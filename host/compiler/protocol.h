#pragma once

// What the compiler and its worker process say to each other. For each job, the compiler hands the worker a new
// Channel, sends a CompileJob over that, and gets an Outcome back. An Outcome is also what the cache keeps.

#include "compiler/compiler.h"

namespace isograd {

/// All paths are canonical.
struct CompileJob {
    std::filesystem::path library;
    CompileRequest request;
    std::vector<std::string> entryPoints; ///< None to ask for the catalog.
    std::filesystem::path cache;          ///< Where the worker may keep the library's modules.
    bool seeksCulprit = false;            ///< Asks only for the cause of this job's crash, as the outcome's error.
};

/// A file that Slang read, or looked for in vain: a file that appears there could change the result.
struct Dependency {
    std::filesystem::path path;
    std::string hash; ///< Empty if there was no such file.
};

/// Starts an error for which Slang names no file.
constexpr std::string_view kUnplacedFailure = "the Slang compiler failed";

struct Outcome {
    std::string error;    ///< If it is not empty, nothing else is filled in.
    bool isCrash = false; ///< The error is Slang's own fault.
    std::vector<TypeInfo> types;
    std::vector<CompiledKernel> kernels;
    std::vector<Dependency> dependencies;
};

/// The name by which generated code imports a user's module, so that no user's path appears in it.
std::string userModuleAlias(size_t index);

std::string encode(const CompileJob& job);
std::string encode(const Outcome& outcome);
CompileJob decodeJob(std::string_view bytes);
Outcome decodeOutcome(std::string_view bytes);

} // namespace isograd
