#pragma once

// The Slang that is generated for linking. All but `generateOwnFunctions` is the same for every scene, and is compiled
// with the program. slang/linking/holes.slang tells how the pieces meet.

#include "scene/scene.h"

#include <array>
#include <map>

namespace isograd {

/// The cases of a switch. A null is one that never comes.
using TypeList = std::vector<const Layout*>;

/// A hole's `whose`. Below `kSelf`, it is an index into `SceneTypes::lists`.
constexpr uint32_t kSelf = 8;
constexpr uint32_t kOperands = 9;

/// What the linker needs to know of a scene.
class SceneTypes {
public:
    explicit SceneTypes(const Scene& scene);

    /// Whether kernels can be linked for it, as far as its types tell.
    bool canBeLinked() const { return canBeLinked_; }

    /// The types that are compiled for this scene, each with all that is in it: those of users.
    const TypeList& own() const { return own_; }
    bool isOwn(const Layout& type) const;

    std::string functionName(const Layout& type, std::string_view method) const;
    /// Where in a type the number is that its function reads as `linked_word(word)`.
    uint32_t wordOf(const Layout& type, uint32_t word) const;
    uint32_t materialIndex(const Layout& material) const;

    std::array<TypeList, kSelf> lists;

private:
    void survey(const Layout& type);

    std::shared_ptr<const Catalog> catalog_;
    std::vector<std::shared_ptr<const Layout>> layouts_;
    TypeList own_;
    bool canBeLinked_;
};

/// The generated modules of a kernel's template, by their names.
std::map<std::string, std::string> generateTemplateModules(const Catalog& catalog);

/// Which functions of a type a module has: those that pictures need, or those whose names end in "Backward".
enum class FunctionSet { Values, Derivatives };

/// The library's structs that have functions, in as many groups as it has modules for each set. Slang's time grows
/// faster than a module.
std::vector<std::vector<const TypeInfo*>> libraryGroups(const Catalog& catalog);

/// A module with the functions of some structs of the library, whose operands are holes.
std::string generateLibraryFunctions(const Catalog& catalog, const std::vector<const TypeInfo*>& group,
                                     FunctionSet set);

/// A module with the functions of `types.own()`.
std::string generateOwnFunctions(const Catalog& catalog, const SceneTypes& types, FunctionSet set);

} // namespace isograd
