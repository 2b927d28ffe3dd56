#pragma once

#include "io/node.h"
#include "scene/schema.h"

#include <map>
#include <memory>

namespace isograd {

/// Makes one Schema for each struct and one Layout for each distinct type, as a scene is read.
class LayoutTable {
public:
    /// New layouts are added to `owned`.
    LayoutTable(const Catalog& catalog, std::vector<std::shared_ptr<const Layout>>& owned)
        : catalog_(catalog), owned_(owned) {}

    const Schema& schema(const TypeInfo& type);

    /// The layout of a struct whose fields have these layouts, with null for those that are numbers or images.
    /// Its generic arguments follow from them. Errors name `where`.
    const Layout& ofStruct(const Schema& schema, const std::vector<const Layout*>& fieldLayouts, const Node& where);

    /// The layout of a set of parts. `types` are as `sortTypes` leaves them.
    const Layout& ofParts(const std::vector<const Layout*>& types, const Node& where);

private:
    using Key = std::pair<const Schema*, std::vector<const Layout*>>;

    const Layout& add(Key key, Layout layout, const Node& where);

    const Catalog& catalog_;
    std::vector<std::shared_ptr<const Layout>>& owned_;
    std::map<const TypeInfo*, Schema> schemas_;
    std::map<Key, const Layout*> layouts_;
};

/// Leaves each type once, in order of names, which numbers the cases of a switch whatever the order of the file.
void sortTypes(std::vector<const Layout*>& types);
uint32_t caseOf(const Layout* type, const std::vector<const Layout*>& sortedTypes);

} // namespace isograd
