#include "compiler/catalog.h"

#include <algorithm>

namespace isograd {
namespace {

template <typename Item, typename Predicate>
const Item* findIn(const std::vector<Item>& items, Predicate matches) {
    const auto found = std::find_if(items.begin(), items.end(), matches);
    return found == items.end() ? nullptr : &*found;
}

} // namespace

TypeKind kindOfInterface(std::string_view interfaceName) {
    for (const auto& [name, kind] : kInterfaces)
        if (name == interfaceName)
            return kind;
    return TypeKind::Plain;
}

const Attribute* Declaration::attribute(std::string_view attributeName) const {
    return findIn(attributes, [&](const Attribute& each) { return each.name == attributeName; });
}

const FieldInfo* TypeInfo::field(std::string_view fieldName) const {
    return findIn(fields, [&](const FieldInfo& each) { return each.name == fieldName; });
}

bool TypeInfo::declares(std::string_view method) const {
    return std::find(methods.begin(), methods.end(), method) != methods.end();
}

const TypeInfo* Catalog::find(std::string_view name) const {
    return findIn(types, [&](const TypeInfo& type) { return type.name == name && !type.isHidden; });
}

const TypeInfo* Catalog::findBySlangName(std::string_view slangName) const {
    return findIn(types, [&](const TypeInfo& type) { return type.slangName == slangName; });
}

std::vector<const TypeInfo*> Catalog::ofKind(TypeKind kind) const {
    std::vector<const TypeInfo*> found;
    for (const TypeInfo& type : types)
        if (type.kind == kind && !type.isHidden)
            found.push_back(&type);
    return found;
}

} // namespace isograd
