#pragma once

#include "compiler/catalog.h"
#include "scene/layout.h"

#include <deque>
#include <functional>
#include <map>

namespace isograd {

/// Keeps the types in generated Slang shallow, with the structs of engine/scene/nested.slang.
class Nesting {
public:
    using Spelling = std::function<std::string(const Layout&)>;

    /// The names that it makes up are generic over `Source_ : IParameters` if `hasSource`.
    Nesting(const Catalog& catalog, bool hasSource) : catalog_(catalog), hasSource_(hasSource) {}

    /// A type with the same words that acts the same. It is `type` itself unless that is deep.
    const Layout& shallow(const Layout& type);

    /// Declares the names that it has made up since the last call.
    std::string declareNames(const Spelling& spell);

private:
    struct Name {
        std::string head;
        const Layout* type;
    };

    int depthOf(const Layout& type) const;
    const Layout& wrapped(const Layout& type, std::string_view kind);

    const Catalog& catalog_;
    bool hasSource_;
    std::deque<Layout> made_;
    std::map<const Layout*, const Layout*> shallow_;
    std::map<const Layout*, const Layout*> wrapped_;
    std::vector<Name> undeclared_;
};

} // namespace isograd
