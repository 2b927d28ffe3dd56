#include "live/edits.h"

#include "base/text.h"
#include "io/stage.h"
#include "io/toml.h"
#include "isograd/error.h"
#include "scene/path.h"
#include "scene/schema.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

std::string formatPoint(glm::vec3 point) {
    return formatNumbers(std::vector{point.x, point.y, point.z});
}

/// "ball", or else "ball2", "ball3"...
SceneItem unusedItem(const Scene& scene, const std::string& table, const std::string& name) {
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    SceneItem item{table, name};
    for (int number = 2; contains(scene, item); ++number)
        item.name = stem + std::to_string(number);
    return item;
}

std::string nameFor(const std::string& value) {
    const std::optional<Node> table = parseValue(value);
    if (!table)
        throw InputError(fmt::format("'{}' is not a TOML value", value));
    return lowercase(table->require("type", R"("Sphere")").asString());
}

/// Removes the elements of an array whose path, found at `key` within each, lies under the item.
void removeReferences(Document& document, const std::string& array, const std::string& key, const SceneItem& item) {
    for (size_t count = document.keys(array).size(); count > 0; --count) {
        const std::string element = joinPath(array, std::to_string(count - 1));
        const std::vector<std::string> keys = splitPath(parseValue(*document.get(element + key))->text);
        if (keys.size() >= 2 && SceneItem{keys[0], keys[1]} == item)
            document.remove(element);
    }
}

/// Works key by key, so that the table's comments and layout stay.
void replaceTable(Document& document, const std::string& path, const Node& fresh, std::vector<std::string> kept) {
    kept.emplace_back("type");
    document.set(joinPath(path, "type"), fresh.find("type")->toToml());
    for (const std::string& key : document.keys(path))
        if (std::ranges::count(kept, key) == 0)
            document.remove(joinPath(path, key));
    for (const Node& entry : fresh.children)
        if (!document.get(joinPath(path, entry.key)))
            document.set(joinPath(path, entry.key), entry.toToml());
}

} // namespace

bool contains(const Scene& scene, const SceneItem& item) {
    if (item.isObject())
        return std::ranges::count(scene.objects, item.name, &Object::name) > 0;
    if (item.isEntry())
        return std::ranges::count(scene.lights, item.name, &Light::name) > 0;
    return item.table == "environment" || item.table == "camera" || item.table == "render";
}

std::string itemPath(const SceneItem& item) {
    return item.isEntry() ? joinPath(item.table, item.name) : item.table;
}

std::vector<const TypeInfo*> choosableTypes(const Catalog& catalog, TypeKind kind) {
    std::vector<const TypeInfo*> types = catalog.ofKind(kind);
    std::erase_if(types, [&](const TypeInfo* type) {
        return type == &libraryType(catalog, "Constant") || type == &libraryType(catalog, "ConstantScalar") ||
               !makeSchema(catalog, *type).obstacle.empty();
    });
    std::ranges::sort(types, {}, [](const TypeInfo* type) {
        return std::tuple(!type->isUser, !type->parameters.empty() && type->kind == TypeKind::Shape, type->name);
    });
    return types;
}

std::string exampleValue(const Catalog& catalog, const TypeInfo& type, const std::string& file) {
    std::vector<std::string> keys = exampleKeys(type, catalog);
    for (const FieldSchema& field : makeSchema(catalog, type).fields)
        if (field.field.isFile())
            keys.push_back(quoteKey(field.field.name) + " = " + quoteString(file));
    return "{ " + join(keys, ", ") + " }";
}

SceneItem addObject(Editor& editor, const std::string& shape, glm::vec3 position, float scale) {
    SceneItem item = unusedItem(editor.scene(), "objects", nameFor(shape));
    editor.apply([&](Document& document) {
        document.addTable(itemPath(item), fmt::format("{{ shape = {}, position = {} }}", shape, formatPoint(position)));
        if (scale != 1)
            document.set(itemPath(item) + ".scale", formatNumbers(std::span(&scale, 1)));
    });
    return item;
}

SceneItem addLight(Editor& editor, const std::string& light) {
    SceneItem item = unusedItem(editor.scene(), "lights", nameFor(light));
    editor.apply([&](Document& document) { document.addTable(itemPath(item), light); });
    return item;
}

SceneItem duplicate(Editor& editor, const SceneItem& item, glm::vec3 offset) {
    if (!item.isEntry() || !contains(editor.scene(), item))
        throw InputError("only an object or a light can be duplicated");
    const Scene& scene = editor.scene();
    SceneItem copy = unusedItem(scene, item.table, item.name);
    editor.apply([&](Document& document) {
        document.addTable(itemPath(copy), *document.get(itemPath(item)));
        if (item.isObject() && offset != glm::vec3(0))
            document.set(itemPath(copy) + ".position",
                         formatPoint(scene.getFloat3(scene.object(item.name).placement, "position") + offset));
    });
    return copy;
}

void remove(Editor& editor, const SceneItem& item) {
    editor.apply([&](Document& document) {
        removeReferences(document, "animation.tracks", ".path", item);
        removeReferences(document, "fit.parameters", "", item);
        document.remove(itemPath(item));
    });
}

void changeType(Editor& editor, const std::string& path, const TypeInfo& type, const std::string& file) {
    const Catalog& catalog = *editor.scene().catalog;
    const std::string fresh = exampleValue(catalog, type, file);
    std::vector<std::string> always;
    if (type.kind == TypeKind::Material)
        always.emplace_back("emission");
    std::vector<std::string> shared = always;
    for (const FieldSchema& field : makeSchema(catalog, type).fields)
        if (!field.field.isFile())
            shared.push_back(field.field.name);

    const auto attempt = [&](const std::vector<std::string>& kept) {
        editor.apply([&](Document& document) {
            if (document.get(path).value_or("").starts_with('{'))
                replaceTable(document, path, *parseValue(fresh), kept);
            else if (splitPath(path).size() == 1)
                document.addTable(path, fresh);
            else
                document.set(path, fresh);
        });
    };
    try {
        attempt(shared);
    } catch (const InputError&) {
        // One name may mean a number to one type and a vector to the other.
        attempt(always);
    }
}

} // namespace isograd
