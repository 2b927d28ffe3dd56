#include "io/document.h"

#include "base/text.h"
#include "io/inputs.h"
#include "io/origin.h"
#include "io/toml.h"
#include "io/toml_editing.h"
#include "io/tree.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

/// A path as the text spells it, and what is there.
struct Found {
    std::vector<std::string> keys;
    /// The deepest node on the path, and how many keys lead to it.
    const Node* node = nullptr;
    size_t depth = 0;

    const Node* exact() const { return depth == keys.size() ? node : nullptr; }
};

Found lookUp(const Node& root, std::string_view path) {
    Found found{throughNamedMaterial(root, splitPath(path)), &root};
    for (std::string& key : found.keys) {
        const Node* child = found.node->find(key);
        const std::optional<uint32_t> component = componentIndex(key);
        if (const auto index = component ? component : arrayIndex(key); index && found.node->isArray()) {
            key = std::to_string(*index);
            child = *index < found.node->children.size() ? &found.node->children[*index] : nullptr;
        }
        if (child == nullptr)
            break;
        found.node = child;
        ++found.depth;
    }
    return found;
}

/// The path of the whole field, for a value that may be one of its elements or components.
std::string fieldPathOf(const Scene& scene, const Value& value) {
    std::vector<std::string> keys = splitPath(value.path);
    std::string path = value.path;
    for (keys.pop_back(); !keys.empty(); keys.pop_back()) {
        const std::vector<Value> outer = scene.valuesUnder(joinPath(keys));
        if (outer.size() != 1 || outer[0].path != joinPath(keys))
            break;
        path = outer[0].path;
    }
    return path;
}

using Edits = std::vector<std::pair<std::string, std::string>>;

/// Lists what must be written for `node` to say `numbers`, which are `groups` elements if that is not 0.
void findChanges(const Node& node, const std::string& path, std::span<const float> numbers, size_t groups,
                 FieldKind kind, Edits& edits) {
    if (node.kind == Node::Kind::Number || node.kind == Node::Kind::Bool) {
        const bool isUniform = std::ranges::all_of(numbers, [&](float number) { return number == numbers[0]; });
        if (!isUniform || numbers[0] != static_cast<float>(node.number))
            edits.emplace_back(path, formatNumbers(isUniform ? numbers.first(1) : numbers, kind));
        return;
    }
    const size_t size = groups == 0 ? numbers.size() : groups;
    if (!node.isArray() || node.children.size() != size || (groups == 0 && size == 1)) {
        const auto components = static_cast<uint32_t>(numbers.size() / size);
        edits.emplace_back(
            path,
            formatField(numbers, {.kind = kind, .components = components, .length = static_cast<uint32_t>(groups)}));
        return;
    }
    const size_t stride = numbers.size() / size;
    for (size_t i = 0; i < size; ++i)
        findChanges(node.children[i], joinPath(path, std::to_string(i)), numbers.subspan(i * stride, stride), 0, kind,
                    edits);
}

std::filesystem::path resolved(const std::filesystem::path& folder) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(folder.empty() ? "." : folder));
}

} // namespace

Document::Document(std::string text, std::string name) : text_(std::move(text)), name_(std::move(name)) {
    parseToml(text_, name_);
}

Document::Document(const Scene& scene) : text_(scene.origin->text), name_(scene.name()) {
    for (const Override& override : scene.origin->source.overrides) {
        const Node root = parseToml(text_, name_);
        const Found found = lookUp(root, override.path);
        if (found.exact() != nullptr || found.node->kind != Node::Kind::Number) {
            set(override.path, parseValue(override.value) ? override.value : quoteString(override.value));
            continue;
        }
        // One component of a vector that the text gives as one number. A later override may have replaced it all.
        const std::string vector =
            joinPath({found.keys.begin(), found.keys.begin() + static_cast<ptrdiff_t>(found.depth)});
        try {
            set(scene, scene.find(vector));
        } catch (const InputError&) {
            remove(vector);
        }
    }
}

std::optional<std::string> Document::get(std::string_view path) const {
    const Node root = parseToml(text_, name_);
    const Node* node = lookUp(root, path).exact();
    return node != nullptr ? std::optional(node->toToml()) : std::nullopt;
}

std::vector<std::string> Document::keys(std::string_view path) const {
    const Node root = parseToml(text_, name_);
    const Node* node = path.empty() ? &root : lookUp(root, path).exact();
    if (node == nullptr)
        return {};
    std::vector<std::string> keys = node->keys();
    for (size_t i = 0; node->isArray() && i < keys.size(); ++i)
        keys[i] = std::to_string(i);
    return keys;
}

void Document::set(std::string_view path, std::string_view value) {
    put(path, value, false);
}

void Document::addTable(std::string_view path, std::string_view table) {
    put(path, table, true);
}

void Document::put(std::string_view path, std::string_view value, bool prefersHeader) {
    if (!parseValue(value))
        throw InputError(fmt::format("{}: {}: '{}' is not a TOML value", name_, path, value));
    const Node root = parseToml(text_, name_);
    const Found found = lookUp(root, path);
    if (found.exact() == nullptr && !found.node->isTable()) {
        const bool appends =
            found.node->isArray() && found.keys[found.depth] == std::to_string(found.node->children.size());
        if (!appends)
            throw InputError(fmt::format("{}: {}: there is no '{}' in {}", name_, path, found.keys[found.depth],
                                         found.node->toToml()));
    }
    commit(setInToml(text_, found.keys, value, prefersHeader), path);
}

void Document::set(const Scene& scene, const Value& value) {
    if (value.field->isFile())
        throw InputError(fmt::format("{}: {}: is a file's name, not a number", name_, value.path));
    if (value.field->kind == FieldKind::Tensor)
        throw InputError(fmt::format("{}: {}: is a tensor, which goes into a file of its own", name_, value.path));
    const Value whole = scene.find(fieldPathOf(scene, value));
    const Field& field = *whole.field;
    const Node root = parseToml(text_, name_);
    std::string path = whole.path;
    // A data set's views are not in the text.
    if (const std::vector<std::string> keys = splitPath(path);
        keys[0] == "fit" && scene.fit->views[*arrayIndex(keys[2])].lens)
        path = joinPath({"fit", "cameras", keys[2], keys.back()});
    const Node* node = lookUp(root, path).exact();
    // A constant texture may be written out as a table.
    if (node != nullptr && node->find("type") != nullptr) {
        path = joinPath(path, field.name);
        node = node->find(field.name);
    }

    Edits edits;
    if (node != nullptr && whole.count > 0)
        findChanges(*node, path, scene.get(whole), field.length == 0 ? 0 : whole.count / field.components, field.kind,
                    edits);
    else
        edits.emplace_back(path, formatField(scene.get(whole), field));
    Document edited = *this;
    for (const auto& [at, text] : edits)
        edited.set(at, text);
    *this = std::move(edited);
}

void Document::remove(std::string_view path) {
    const Node root = parseToml(text_, name_);
    if (const Found found = lookUp(root, path); found.exact() != nullptr)
        commit(removeFromToml(text_, found.keys), path);
}

void Document::rebase(const Scene& scene, const std::filesystem::path& folder) {
    const std::filesystem::path from = resolved(scene.file.parent_path());
    const std::filesystem::path to = resolved(folder);
    if (from == to)
        return;
    std::vector<std::string> paths = scene.fileKeys;
    const Node root = parseToml(text_, name_);
    const auto isFileKey = [&](const std::string& path) {
        return std::ranges::count(paths, joinPath(lookUp(root, path).keys)) > 0;
    };
    if (scene.compare && isFileKey(scene.compare->path))
        for (size_t i = 0; i < scene.compare->values.size(); ++i)
            paths.push_back(fmt::format("compare.values.{}", i));

    Document edited = *this;
    for (const std::string& path : paths) {
        const Node* node = lookUp(root, path).exact();
        if (node == nullptr || !node->isString() || std::filesystem::path(node->text).is_absolute())
            continue;
        // Links among the folders are followed, as ".." follows them. The file's own name stays.
        const std::filesystem::path file = from / node->text;
        edited.set(
            path,
            quoteString((resolved(file.parent_path()) / file.filename()).lexically_proximate(to).generic_string()));
    }
    *this = std::move(edited);
}

void Document::save(const std::filesystem::path& file, const Scene& scene) const {
    requireNotAnInput(file, filesUsedBy(scene));
    Document copy = *this;
    copy.rebase(scene, file.parent_path());
    writeFile(file, copy.text_);
}

void Document::commit(std::string text, std::string_view path) {
    try {
        parseToml(text, name_);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}: the edit would break the file ({})", name_, path, error.what()));
    }
    text_ = std::move(text);
}

std::string formatNumbers(std::span<const float> numbers, FieldKind kind) {
    std::vector<std::string> texts;
    for (const float number : numbers) {
        std::string text = fmt::format("{}", number);
        // TOML is read in double precision, and rounding twice very rarely lands beside the float.
        if (static_cast<float>(std::stod(text)) != number)
            text = fmt::format("{}", double{number});
        texts.push_back(kind == FieldKind::Bool ? (number != 0 ? "true" : "false") : text);
    }
    return texts.size() == 1 ? texts[0] : "[" + join(texts, ", ") + "]";
}

std::string formatField(std::span<const float> numbers, const Field& field) {
    if (field.length == 0)
        return formatNumbers(numbers, field.kind);
    std::vector<std::string> elements;
    for (size_t at = 0; at < numbers.size(); at += field.components)
        elements.push_back(formatNumbers(numbers.subspan(at, field.components), field.kind));
    return "[" + join(elements, ", ") + "]";
}

} // namespace isograd
