#include "io/record_reader.h"

#include "base/text.h"
#include "base/warnings.h"
#include "compiler/renaming.h"
#include "compiler/shader_file.h"
#include "io/numbers.h"
#include "io/read_tensor.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

std::string exampleOf(TypeKind kind) {
    switch (kind) {
    case TypeKind::Shape:
        return R"({ type = "Sphere" })";
    case TypeKind::Parts:
        return R"([{ type = "Sphere" }, { type = "Box" }])";
    case TypeKind::Profile:
        return R"({ type = "Circle" })";
    default:
        return R"({ type = "NAME" })";
    }
}

/// Starts the message of an InputError with the node's place.
template <typename Read>
auto blaming(const Node& node, Read read) {
    try {
        return read();
    } catch (const InputError& error) {
        node.fail(error.what());
    }
}

bool takesStart(const Schema& schema) {
    return std::ranges::any_of(schema.fields, [](const FieldSchema& each) { return each.field.tensor.holdsDistances; });
}

void checkKeys(const Node& table, const Schema& schema, const Slot& slot) {
    for (const Node& child : table.children) {
        const bool isTypeKey = child.key == "type" && slot.kind != TypeKind::Plain;
        const bool isStartKey = child.key == "from" && takesStart(schema);
        if (isTypeKey || isStartKey || schema.field(child.key) != nullptr ||
            std::ranges::count(slot.otherKeys, child.key) > 0)
            continue;
        if (const FieldInfo* fixed = schema.type->field(child.key))
            child.failKey(fmt::format("a scene cannot set the field '{}' of {}, since it is {}", child.key,
                                      schema.sceneName, fixed->isStatic ? "static" : "a " + fixed->type.name));
        std::vector<std::string> names = schema.fieldNames();
        names.insert(names.end(), slot.otherKeys.begin(), slot.otherKeys.end());
        const bool isTypeImplied = slot.kind != TypeKind::Plain && table.find("type") == nullptr;
        if (isTypeImplied)
            names.emplace_back("type");
        if (takesStart(schema))
            names.emplace_back("from");
        child.failKey(fmt::format("{}{} has no field '{}'{}", schema.sceneName,
                                  isTypeImplied ? ", the type of this table if it names none," : "", child.key,
                                  didYouMean(child.key, names)));
    }
}

[[noreturn]] void failMissing(const Node& where, const Schema& schema, const FieldSchema& field) {
    const std::string start = fmt::format("{} needs '{}'", schema.sceneName, field.field.name);
    if (field.field.kind == FieldKind::Image)
        where.fail(start + ", the name of an image file");
    if (field.field.kind == FieldKind::Triangles)
        where.fail(start + ", the name of an OBJ, PLY, STL, glTF or GLB file");
    if (field.field.tensor.isPicture)
        where.fail(fmt::format("{}, the name of an image file. {}", start, field.field.doc));
    if (field.field.kind == FieldKind::Tensor)
        where.fail(start + R"(, a file such as "values.npy" or a table such as { shape = [16, 3], fill = 0 })");
    if (field.info->type.form == FieldType::Form::Parameter)
        where.fail(fmt::format("{}, a {} such as {}", start, kindName(field.wanted), exampleOf(field.wanted)));
    where.fail(fmt::format("{}, because its default ({}:{}) takes running Slang to work out; give the field here, or "
                           "an initializer made of plain numbers there",
                           start,
                           field.info->initializer.empty() ? "from __init, " + schema.type->file.string()
                                                           : schema.type->file.string(),
                           field.info->line));
}

/// The type of a generic field, if the declaration of its struct tells it: the Sphere of a `Translate<Sphere> ball;`.
const FieldType* declaredArgument(const Schema& schema, const FieldSchema& field, const Slot& slot) {
    if (slot.declared == nullptr || field.info->type.form != FieldType::Form::Parameter ||
        field.wanted == TypeKind::Parts)
        return nullptr;
    const std::vector<FieldType>& arguments = slot.declared->arguments;
    for (size_t i = 0; i < std::min(arguments.size(), schema.type->parameters.size()); ++i)
        if (schema.type->parameters[i].name == field.info->type.name && arguments[i].form == FieldType::Form::Struct)
            return &arguments[i];
    return nullptr;
}

/// Writes the sizes of the arrays that were given to the fields that their [LengthIn] names.
void writeLengths(const Node& table, const Layout& layout, std::span<float> words) {
    for (const Field& field : layout.fields) {
        const Node* array = field.lengthIn.empty() ? nullptr : table.find(field.name);
        if (array == nullptr || !array->isArray())
            continue;
        const Field& count = *layout.field(field.lengthIn);
        const auto size = static_cast<float>(array->children.size());
        if (const std::string reason = whyInvalid(size, count.kind, count.limits); !reason.empty())
            array->fail("the number of elements " + reason);
        const bool isKnown =
            table.find(count.name) != nullptr || std::any_of(layout.fields.data(), &field, [&](const Field& other) {
                return other.lengthIn == count.name && table.find(other.name) != nullptr &&
                       table.find(other.name)->isArray();
            });
        if (isKnown && words[count.offset] != size)
            array->fail(fmt::format("has {} elements, but '{}' is {}", size, count.name, words[count.offset]));
        words[count.offset] = size;
    }
}

} // namespace

RecordReader::RecordReader(Scene& scene, MeshSources& meshes)
    : scene_(scene), meshes_(meshes), catalog_(*scene.catalog), layouts_(catalog_, scene.layouts),
      constant_(libraryType(catalog_, "Constant")), constantScalar_(libraryType(catalog_, "ConstantScalar")) {
    scene_.parameters.assign(kWordsPerQuad, 0);
}

Record RecordReader::read(const Node* node, const Node& parent, const Slot& slot) {
    Words words;
    const size_t tensorsBefore = scene_.tensors.size();
    const Layout& layout = readValue(node, parent, slot, words);
    const Record record{.layout = &layout, .quad = append(words, node != nullptr ? *node : parent)};
    if (scene_.tensors.size() > tensorsBefore)
        placeTensors(scene_, layout, record.word());
    return record;
}

const Layout& RecordReader::readValue(const Node* node, const Node& parent, const Slot& slot, Words& words) {
    const Node& where = node != nullptr ? *node : parent;
    if (slot.depth > kMaxNesting)
        where.fail(fmt::format("types may nest at most {} deep; to join many shapes, list them as parts = [...]",
                               kMaxNesting));
    const bool takesConstant = slot.kind == TypeKind::Texture && slot.declared == nullptr;
    if (takesConstant && (node == nullptr || !node->isTable() || isTableOfComponents(*node)))
        return readConstant(node, parent, slot, words);
    if (node != nullptr && !node->isTable())
        node->failKind(slot.kind == TypeKind::Plain ? "a table" : "a table such as " + exampleOf(slot.kind));

    const Schema& schema = layouts_.schema(typeOf(node, where, slot));
    if (!schema.obstacle.empty())
        where.fail(fmt::format("{} ({}:{}) cannot be used in a scene: {}", schema.sceneName, schema.type->file.string(),
                               schema.type->line, schema.obstacle));
    if (const Attribute* shader = schema.type->attribute("FromShader"); shader != nullptr && shader->numbers.at(1) != 0)
        warn(schema.type->file.string() +
             ": its field depends on the pixel or its ray, and is taken as it is for the middle one");
    if (node != nullptr)
        checkKeys(*node, schema, slot);
    return readStruct(node, where, schema, slot, words);
}

const Layout& RecordReader::readConstant(const Node* node, const Node& parent, const Slot& slot, Words& words) {
    if (node != nullptr && (node->isString() || node->kind == Node::Kind::Bool))
        node->failKind(fmt::format(R"(a number, {}or a texture such as {{ type = "Checker" }})",
                                   slot.isScalar ? "" : "a colour, "));
    const bool isOneNumber =
        slot.isScalar || (slot.isInScalar && (node == nullptr || node->kind == Node::Kind::Number));
    const Schema& schema = layouts_.schema(isOneNumber ? constantScalar_ : constant_);
    const size_t begin = words.size();
    const Layout& layout = readStruct(nullptr, parent, schema, {}, words);

    const Field& field = layout.fields.front();
    const std::span<float> numbers = std::span(words).subspan(begin, field.components);
    std::ranges::fill(numbers, slot.defaults.empty() ? 0 : slot.defaults[0]);
    if (node != nullptr)
        readVector(*node, FieldKind::Float, slot.limits ? slot.limits : field.limits, numbers);
    return layout;
}

const Layout& RecordReader::readStruct(const Node* table, const Node& where, const Schema& schema, const Slot& slot,
                                       Words& words) {
    const size_t begin = words.size();
    const bool isConstant = schema.type == &constant_ || schema.type == &constantScalar_;
    const std::span<const float> initial = slot.declared != nullptr ? slot.defaults : std::span<const float>();
    std::vector<const Layout*> fieldLayouts;
    fieldLayouts.reserve(schema.fields.size());
    for (const FieldSchema& field : schema.fields) {
        const Node* node = table != nullptr ? table->find(field.field.name) : nullptr;
        const size_t offset = words.size() - begin;
        if (offset + size_t{field.field.length} * field.field.components > kMaxRecordWords ||
            words.size() > kMaxRecordWords)
            where.fail(
                fmt::format("one value may hold at most {} numbers; use a Tensor, or list shapes as parts = [...]",
                            kMaxRecordWords));
        if (node == nullptr && !field.defaults && offset >= initial.size() &&
            declaredArgument(schema, field, slot) == nullptr)
            failMissing(where, schema, field);
        if (field.info->type.form != FieldType::Form::Numeric) {
            fieldLayouts.push_back(readField(node, where, schema, field, slot, words));
            continue;
        }
        fieldLayouts.push_back(nullptr);
        for (size_t i = 0; i < field.field.words(); ++i) {
            const float own = field.defaults ? (*field.defaults)[i] : 0;
            words.push_back(offset + i < initial.size() ? initial[offset + i] : own);
        }
        const bool takesSlotLimits = isConstant && offset == 0 && slot.limits;
        if (node != nullptr)
            readNumericField(*node, field.field, takesSlotLimits ? slot.limits : field.field.limits,
                             std::span(words).subspan(begin + offset));
    }
    const Layout& layout = layouts_.ofStruct(schema, fieldLayouts, where);
    if (table != nullptr)
        writeLengths(*table, layout, std::span(words).subspan(begin));
    return layout;
}

const Layout* RecordReader::readField(const Node* node, const Node& where, const Schema& schema,
                                      const FieldSchema& field, const Slot& slot, Words& words) {
    Slot inner = slotOf(schema, field, slot);
    if (field.field.length == 0)
        return readElement(node, where, field, inner, words);

    const size_t begin = words.size();
    const size_t given = node != nullptr ? elementsOf(*node, field.field).size() : field.field.length;
    if (given == 0)
        node->failKind("at least one element");
    const Layout* layout = nullptr;
    for (size_t i = 0; i < given; ++i) {
        const Node* element = node != nullptr ? &node->children[i] : nullptr;
        const size_t before = words.size();
        const Layout* elementLayout = readElement(element, where, field, inner, words);
        if (i > 0 && elementLayout != layout)
            element->fail(fmt::format("an array's elements must be of one type, and the first is a {}",
                                      withUsersNames(layout->name)));
        layout = elementLayout;
        if (inner.declared != nullptr)
            inner.defaults = inner.defaults.subspan(std::min(words.size() - before, inner.defaults.size()));
    }
    words.resize(begin + (words.size() - begin) / given * field.field.length);
    return layout;
}

const Layout* RecordReader::readElement(const Node* node, const Node& where, const FieldSchema& field, const Slot& slot,
                                        Words& words) {
    if (field.field.isFile()) {
        words.push_back(static_cast<float>(field.field.kind == FieldKind::Image ? readImage(*node, slot)
                                                                                : readTriangles(*node, slot)));
        return nullptr;
    }
    if (field.field.kind == FieldKind::Tensor) {
        words.push_back(static_cast<float>(readTensor(node, where, field.field, slot)));
        return nullptr;
    }
    return field.field.kind == FieldKind::Parts ? &readParts(*node, slot, words) : &readValue(node, where, slot, words);
}

const Layout& RecordReader::readParts(const Node& node, const Slot& slot, Words& words) {
    if (!node.isArray() || node.children.empty())
        node.failKind("an array of one or more shapes, such as " + exampleOf(TypeKind::Parts));
    std::vector<Record> parts;
    std::vector<const Layout*> types;
    for (const Node& child : node.children) {
        parts.push_back(read(&child, node, {.kind = TypeKind::Shape, .depth = slot.depth}));
        types.push_back(parts.back().layout);
    }
    sortTypes(types);

    Words table;
    for (const Record& part : parts)
        table.insert(table.end(),
                     {static_cast<float>(caseOf(part.layout, types)), static_cast<float>(part.quad), 0, 0});
    words.push_back(static_cast<float>(parts.size()));
    words.push_back(static_cast<float>(append(table, node)));
    return layouts_.ofParts(types, node);
}

uint32_t RecordReader::readImage(const Node& node, const Slot& slot) {
    const auto next = static_cast<uint32_t>(scene_.images.size());
    ImageUse image{{}, slot.isInScalar, slot.isInEnvironment, node.location(), scene_.tensors.size()};
    if (node.isTable() || node.isArray()) {
        scene_.tensors.push_back(readTensorField(&node, texelsField(), scene_));
    } else {
        image.file = readExistingFile(node, scene_);
        const auto [found, isNew] = imageIndices_.try_emplace({image.file, image.linear, image.isEnvironment}, next);
        if (!isNew)
            return found->second;
        if (const FilePart name = FilePart::named(image.file); !name.part.empty())
            image.embedded = std::make_shared<const std::string>(blaming(node, [&] { return meshes_.image(name); }));
        scene_.tensors.push_back({.shape = texelsField().tensor.shape, .field = &texelsField()});
    }
    scene_.images.push_back(std::move(image));
    return next;
}

uint32_t RecordReader::readTriangles(const Node& node, const Slot& slot) {
    const std::filesystem::path name = readExistingFile(node, scene_);
    const std::shared_ptr<const HashedMesh> data = blaming(node, [&] { return meshes_.mesh(name); });
    const auto hasArea = [&](const Triangle& triangle) { return data->mesh.areaVector(triangle) != glm::dvec3(0); };
    if (std::ranges::none_of(data->mesh.triangles, hasArea))
        node.fail(fmt::format("'{}' has points and no faces; a point cloud can only be a fit's target", node.text));
    const auto [found, isNew] = meshIndices_.try_emplace(data.get(), scene_.meshes.size());
    if (isNew)
        scene_.meshes.push_back({data, node.text});
    scene_.meshes[found->second].isOperand |= slot.isOperand;
    return found->second;
}

size_t RecordReader::readTensor(const Node* node, const Node& table, const Field& field, const Slot& slot) {
    if (node == nullptr && field.tensor.isPicture)
        warn(fmt::format("{}: {} has no picture, so it is blank; give it one as {}.{} = \"FILE\". {}", scene_.name(),
                         field.name, table.path(), field.name, field.doc));
    TensorUse tensor = readTensorField(node, field, scene_);
    if (const Node* from = field.tensor.holdsDistances ? table.find("from") : nullptr)
        tensor.from = read(from, table, {.kind = TypeKind::Shape, .depth = slot.depth});
    scene_.tensors.push_back(std::move(tensor));
    return scene_.tensors.size() - 1;
}

const TypeInfo& RecordReader::typeOf(const Node* table, const Node& where, const Slot& slot) const {
    const Node* name = table != nullptr && slot.kind != TypeKind::Plain ? table->find("type") : nullptr;
    if (name == nullptr && slot.defaultType != nullptr)
        return *slot.defaultType;
    if (name == nullptr && slot.kind == TypeKind::Plain)
        where.fail("a scene can fill a generic field only if it is constrained to one of the library's interfaces");
    if (name == nullptr)
        where.fail(fmt::format(R"(a {} needs type = "NAME"{})", kindName(slot.kind),
                               didYouMean("", sceneNames(catalog_, slot.kind))));
    if (slot.declared != nullptr) {
        if (name->asString() != slot.defaultType->name)
            name->fail(
                fmt::format("this field is declared as a {}, so it cannot be a {}", slot.declared->name, name->text));
        return *slot.defaultType;
    }
    const TypeInfo* type = findSceneType(catalog_, name->asString(), table->find("parts") != nullptr);
    if (type == nullptr)
        name->failKey(fmt::format("unknown {} type '{}'{}", kindName(slot.kind), name->text,
                                  didYouMean(name->text, sceneNames(catalog_, slot.kind))));
    if (type->kind != slot.kind)
        name->failKey(fmt::format("{} is no {}, but of the kind '{}'{}", name->text, kindName(slot.kind),
                                  kindName(type->kind), didYouMean("", sceneNames(catalog_, slot.kind))));
    return *type;
}

Slot RecordReader::slotOf(const Schema& schema, const FieldSchema& field, const Slot& outer) const {
    Slot slot{.kind = field.wanted,
              .declared = &field.info->type,
              .limits = field.field.limits,
              .defaults = field.defaults ? std::span(*field.defaults) : std::span<const float>(),
              .isScalar = field.field.isScalar,
              .isInScalar = outer.isInScalar || field.field.isScalar,
              .isInEnvironment = outer.isInEnvironment,
              .isOperand =
                  outer.isOperand || (schema.type->kind == TypeKind::Shape &&
                                      (outer.depth > 0 || schema.type->attribute("MadeOfTriangles") == nullptr)),
              .depth = outer.depth + 1};
    if (const FieldType* argument = declaredArgument(schema, field, outer)) {
        slot.declared = argument;
        slot.defaults = {};
    }
    if (slot.declared->form != FieldType::Form::Struct) {
        slot.declared = nullptr;
        return slot;
    }
    slot.defaultType = catalog_.findBySlangName(slot.declared->slangName);
    slot.kind = slot.defaultType->kind;
    return slot;
}

uint32_t RecordReader::append(const Words& words, const Node& where) {
    std::vector<float>& parameters = scene_.parameters;
    const size_t quad = parameters.size() / kWordsPerQuad;
    // An empty struct gets a quad too, so that every record has a place of its own.
    const size_t quads = std::max<size_t>(1, (words.size() + kWordsPerQuad - 1) / kWordsPerQuad);
    if ((quad + quads) * kWordsPerQuad > kMaxParameterWords)
        where.fail(fmt::format("a scene may hold at most {} numbers", kMaxParameterWords));
    parameters.insert(parameters.end(), words.begin(), words.end());
    parameters.resize((quad + quads) * kWordsPerQuad);
    return static_cast<uint32_t>(quad);
}

std::filesystem::path readFileName(const Node& node, Scene& scene) {
    if (!node.isString() || node.text.empty() || node.text.find('\0') != std::string::npos)
        node.failKind("a file's name");
    scene.fileKeys.push_back(node.path());
    return scene.file.parent_path() / node.text;
}

std::filesystem::path readExistingFile(const Node& node, Scene& scene) {
    std::filesystem::path name = readFileName(node, scene);
    if (isNameOfHeld(name))
        return name;
    const std::filesystem::path file = ModuleName::of(FilePart::named(name).file).file;
    std::error_code error;
    if (std::filesystem::is_directory(file, error))
        node.fail(fmt::format("'{}' is a folder, not a file", file.string()));
    if (!std::filesystem::is_regular_file(file, error))
        node.fail(fmt::format("cannot find the file '{}' (names are relative to the scene's folder)", file.string()));
    return name;
}

} // namespace isograd
