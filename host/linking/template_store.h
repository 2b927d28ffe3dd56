#pragma once

#include "compiler/compiler.h"
#include "linking/linker.h"

#include <mutex>
#include <optional>

namespace isograd {

/// A result of the compiler, indexed for the linker. The first thread that asks for it makes it.
class LazyModule {
public:
    const LinkInput& get(const std::function<CompiledKernel()>& compile);

private:
    std::mutex mutex_;
    std::optional<LinkInput> made_;
};

/// What is linked into the kernels of all scenes: the templates, and the functions of the library's structs. They came
/// compiled with the program, and each is read once. Any thread may call it.
class TemplateStore {
public:
    TemplateStore(Compiler& compiler, std::shared_ptr<const Catalog> catalog);

    /// Whether the catalog has the library that this was made for.
    bool serves(const Catalog& catalog) const { return catalog.libraryHash == catalog_->libraryHash; }

    /// Null if the request's kernel has no template.
    const LinkInput* templateFor(const CompileRequest& request);

    /// Null for a struct that is not the library's.
    const LinkInput* functionsOf(const std::string& structName, FunctionSet set);

private:
    Compiler& compiler_;
    std::shared_ptr<const Catalog> catalog_;
    std::map<std::string, std::string> templateModules_;
    std::vector<std::vector<const TypeInfo*>> groups_;
    std::vector<LazyModule> templates_;
    /// For each of the groups, a module of each `FunctionSet`.
    std::vector<std::array<LazyModule, 2>> functions_;
};

/// The request for a generated module of functions.
CompileRequest functionsRequest(const std::string& module, std::string text);

/// All that a `TemplateStore` asks of the compiler, the longest first.
std::vector<CompileRequest> templateRequests(const Catalog& catalog);

} // namespace isograd
