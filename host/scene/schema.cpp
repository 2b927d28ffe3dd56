#include "scene/schema.h"

#include "base/text.h"
#include "isograd/error.h"
#include "scene/initializer.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

namespace isograd {
namespace {

/// In numbers. The memory that lavapipe takes to compile one grows with the square: 1 GB for this many.
constexpr uint32_t kMaxNoDiffArray = 256;

/// For a texture field with no [Default].
constexpr float kDefaultGrey = 0.5F;

std::optional<Interval> intervalOf(const FieldInfo& info, std::string_view name) {
    const Attribute* attribute = info.attribute(name);
    if (attribute == nullptr || attribute->numbers.size() != 2)
        return std::nullopt;
    return Interval{attribute->numbers[0], attribute->numbers[1]};
}

FieldKind kindOf(ScalarKind scalar) {
    switch (scalar) {
    case ScalarKind::Int:
        return FieldKind::Int;
    case ScalarKind::Uint:
        return FieldKind::Uint;
    case ScalarKind::Bool:
        return FieldKind::Bool;
    default:
        return FieldKind::Float;
    }
}

bool canHold(const Catalog& catalog, const FieldType& type) {
    if (type.form == FieldType::Form::Struct)
        return catalog.findBySlangName(type.slangName) != nullptr &&
               std::ranges::all_of(type.arguments, [&](const FieldType& argument) {
                   return argument.form != FieldType::Form::Numeric && canHold(catalog, argument);
               });
    return type.form != FieldType::Form::Other;
}

std::optional<std::vector<float>> initialNumbers(const Catalog& catalog, const TypeInfo& type, const FieldInfo& info) {
    if (!info.initializer.empty())
        return evaluateInitializer(catalog, type, info);
    return std::vector<float>();
}

void describeNumeric(const Catalog& catalog, const TypeInfo& type, FieldSchema& schema) {
    const FieldInfo& info = *schema.info;
    Field& field = schema.field;
    field.kind = kindOf(info.type.scalar);
    field.components = info.type.components;
    field.differentiable = field.differentiable && field.kind == FieldKind::Float;
    schema.defaults = initialNumbers(catalog, type, info);
    if (!schema.defaults)
        return;
    std::vector<float>& numbers = *schema.defaults;
    // One number fills a vector, but a brace list is padded with zeros.
    const bool fills = numbers.size() == 1 && field.length == 0 && !info.initializer.starts_with('{');
    numbers.resize(field.words(), fills ? numbers[0] : 0);
    for (float& number : numbers)
        if (field.kind != FieldKind::Float)
            number = field.kind == FieldKind::Bool ? static_cast<float>(number != 0) : std::trunc(number);
}

void describeGeneric(const TypeInfo& type, FieldSchema& schema) {
    const auto parameter = std::ranges::find(type.parameters, schema.info->type.name, &GenericParameter::name);
    if (parameter != type.parameters.end()) {
        schema.wanted = parameter->kind;
        for (const std::string& constraint : parameter->constraints)
            if (kindOfInterface(constraint) == parameter->kind)
                schema.field.constraint = constraint;
    }
    schema.field.kind = schema.wanted == TypeKind::Parts ? FieldKind::Parts : FieldKind::Struct;
    if (schema.wanted == TypeKind::Texture) {
        const Attribute* grey = schema.info->attribute("Default");
        schema.defaults = {grey != nullptr && !grey->numbers.empty() ? grey->numbers[0] : kDefaultGrey};
    }
}

bool isLibrarys(const TypeInfo& type, std::string_view name) {
    return !type.isUser && type.name == name;
}

/// A tensor's derivatives need no IDifferentiable around it.
bool holdsTensor(const Catalog& catalog, const TypeInfo& type) {
    return isLibrarys(type, "Tensor") || std::ranges::any_of(type.fields, [&](const FieldInfo& field) {
               const TypeInfo* inner = field.isStatic ? nullptr : catalog.findBySlangName(field.type.slangName);
               return inner != nullptr && field.type.form == FieldType::Form::Struct && holdsTensor(catalog, *inner);
           });
}

/// The lengths in "32, *, 3", with 0 for the star. Nothing if it is no such list.
std::optional<std::vector<size_t>> lengthsIn(const std::string& text) {
    std::vector<size_t> lengths;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, ',');) {
        const std::string_view word = trim(part);
        const std::optional<uint32_t> length = word == "*" ? 0 : arrayIndex(word);
        if (!length)
            return std::nullopt;
        lengths.push_back(*length);
    }
    return lengths;
}

void describeTensor(FieldSchema& schema) {
    const FieldInfo& info = *schema.info;
    TensorTraits& traits = schema.field.tensor;
    schema.field.kind = FieldKind::Tensor;
    schema.field.differentiable = !info.isNoDiff && !info.isConst;
    traits.holdsDistances = info.attribute("Distances") != nullptr;
    if (const Attribute* fill = info.attribute("Default"); fill != nullptr && !fill->numbers.empty())
        traits.fill = fill->numbers[0];
    if (const Attribute* shape = info.attribute("Shape"); shape != nullptr && !shape->strings.empty())
        traits.shape = lengthsIn(shape->strings[0]).value_or(std::vector<size_t>());
    if (const Attribute* cells = info.attribute("Cells"); cells != nullptr && cells->strings.size() == 2) {
        traits.resolutionIn = cells->strings[0];
        traits.sizeIn = cells->strings[1];
        traits.shape = schema.field.isColor ? std::vector<size_t>{0, 0, 0, 3} : std::vector<size_t>{0, 0, 0};
    }
    traits.isPicture = info.attribute("Picture") != nullptr;
    if (traits.isGrid() || (traits.isPicture && info.attribute("Default") != nullptr) ||
        (!traits.shape.empty() && std::ranges::count(traits.shape, 0) == 0))
        schema.defaults = {traits.fill};
}

/// Why the attributes of a tensor make no sense; empty if they do.
std::string whyMisdeclared(const Schema& schema, const FieldSchema& tensor) {
    const TensorTraits& traits = tensor.field.tensor;
    if (tensor.info->attribute("Shape") != nullptr && traits.shape.empty())
        return R"([Shape] takes lengths such as "32, *, 3")";
    if (traits.holdsDistances && (traits.shape.size() != 3 || !traits.isGrid() || schema.field("from") != nullptr))
        return "[Distances] needs [Cells] without [Color], and the key 'from'";
    const FieldSchema* resolution = schema.field(traits.resolutionIn);
    const FieldSchema* size = schema.field(traits.sizeIn);
    const bool hasFields = resolution != nullptr && resolution->field.words() == 1 &&
                           (resolution->field.kind == FieldKind::Int || resolution->field.kind == FieldKind::Uint) &&
                           size != nullptr && size->field.kind == FieldKind::Float && size->field.words() == 3;
    return traits.isGrid() && !hasFields ? "[Cells] must name an integer field and a float3 field" : "";
}

void describeStruct(const Catalog& catalog, const TypeInfo& type, FieldSchema& schema) {
    const TypeInfo& nested = *catalog.findBySlangName(schema.info->type.slangName);
    if (isLibrarys(nested, "Tensor")) {
        describeTensor(schema);
        return;
    }
    schema.field.kind = isLibrarys(nested, "Image")       ? FieldKind::Image
                        : isLibrarys(nested, "Triangles") ? FieldKind::Triangles
                                                          : FieldKind::Struct;
    schema.field.differentiable &= !schema.field.isFile() && (nested.isDifferentiable || holdsTensor(catalog, nested));
    if (schema.field.isFile())
        return;
    schema.defaults = initialNumbers(catalog, type, *schema.info);
    // An initializer's numbers are known to be the struct's words only if it is flat and has no __init.
    const bool isFlat = std::ranges::all_of(nested.fields, [](const FieldInfo& field) {
        return field.isStatic || (field.type.form == FieldType::Form::Numeric && !field.isConst);
    });
    if (schema.defaults && !schema.defaults->empty() && (!isFlat || nested.hasConstructor))
        schema.defaults.reset();
}

FieldSchema describeField(const Catalog& catalog, const TypeInfo& type, const FieldInfo& info) {
    FieldSchema schema{
        .info = &info,
        .field = {.name = info.name,
                  .doc = info.doc,
                  .length = static_cast<uint32_t>(info.type.arrayLength),
                  .range = intervalOf(info, "Range"),
                  .limits = intervalOf(info, "Limits"),
                  .differentiable = !info.isNoDiff && !info.isConst && type.isDifferentiable,
                  .isColor = info.attribute("Color") != nullptr,
                  .isConst = info.isConst,
                  .isScalar = info.attribute("Scalar") != nullptr,
                  .isOffAtZero = info.attribute("OffAtZero") != nullptr && info.type.form == FieldType::Form::Numeric}};
    if (const Attribute* lengthIn = info.attribute("LengthIn"); lengthIn != nullptr && !lengthIn->strings.empty())
        schema.field.lengthIn = lengthIn->strings[0];
    if (const Attribute* time = info.attribute("Time"); time != nullptr && info.type.form == FieldType::Form::Numeric)
        schema.field.timeRate = time->numbers.at(0);

    if (info.type.form == FieldType::Form::Numeric)
        describeNumeric(catalog, type, schema);
    else if (info.type.form == FieldType::Form::Parameter)
        describeGeneric(type, schema);
    else
        describeStruct(catalog, type, schema);
    schema.field.isSwitch = schema.field.isOffAtZero && schema.field.kind == FieldKind::Bool && !type.isUser &&
                            type.kind == TypeKind::Material;
    // What an __init() would assign is unknown.
    if (type.hasDefaultConstructor && info.initializer.empty() && schema.wanted != TypeKind::Texture)
        schema.defaults.reset();
    return schema;
}

/// Marks the fields that [LengthIn] names, and limits them to their arrays' sizes.
void bindLengths(Schema& schema) {
    for (const FieldSchema& array : schema.fields) {
        if (array.field.lengthIn.empty())
            continue;
        const auto count = std::ranges::find_if(schema.fields, [&](const FieldSchema& other) {
            return other.field.name == array.field.lengthIn && other.field.words() == 1 &&
                   (other.field.kind == FieldKind::Int || other.field.kind == FieldKind::Uint);
        });
        if (count == schema.fields.end() || array.field.length == 0) {
            schema.obstacle =
                fmt::format("[LengthIn] on '{}' must be on an array and name an integer field", array.field.name);
            return;
        }
        const auto capacity = static_cast<float>(array.field.length);
        const Interval limits = count->field.limits.value_or(Interval{0, capacity});
        count->field.limits = {std::max(limits.low, 0.0F), std::min(limits.high, capacity)};
        count->field.isLength = true;
    }
}

} // namespace

std::vector<std::string> Schema::fieldNames() const {
    std::vector<std::string> names;
    names.reserve(fields.size());
    for (const FieldSchema& schema : fields)
        names.push_back(schema.field.name);
    return names;
}

const FieldSchema* Schema::field(std::string_view name) const {
    const auto found = std::ranges::find_if(fields, [&](const FieldSchema& each) { return each.field.name == name; });
    return found == fields.end() ? nullptr : &*found;
}

Schema makeSchema(const Catalog& catalog, const TypeInfo& type) {
    Schema schema{.type = &type, .sceneName = sceneName(type)};
    for (const FieldInfo& info : type.fields) {
        if (info.isStatic)
            continue;
        const bool isHeld = canHold(catalog, info.type);
        // Slang applies initializers only to a struct that has no __init.
        if (!isHeld && !type.hasConstructor)
            schema.hasFixedFields = true;
        else if (!isHeld)
            schema.obstacle =
                fmt::format("a scene cannot hold its field '{}', of type {}; make the field static const, "
                            "or remove the __init so that its initializer applies",
                            info.name, info.type.name);
        else if (info.name == "type" || (info.name == "emission" && type.kind == TypeKind::Material))
            schema.obstacle = fmt::format("its field '{}' has the name of a reserved key; rename it", info.name);
        else
            schema.fields.push_back(describeField(catalog, type, info));
    }
    for (const FieldSchema& each : schema.fields) {
        const Field& field = each.field;
        if (const std::string reason = field.kind == FieldKind::Tensor ? whyMisdeclared(schema, each) : "";
            !reason.empty())
            schema.obstacle = fmt::format("on its field '{}', {}", field.name, reason);
        if (field.isConst && schema.hasFixedFields)
            schema.obstacle = fmt::format("Slang never initializes its {} field '{}'; make it static const",
                                          each.info->isNoDiff ? "no_diff" : "const", field.name);
        if (field.isConst && each.info->isNoDiff && field.length * field.components > kMaxNoDiffArray)
            schema.obstacle = fmt::format("its no_diff array '{}' has {} numbers, and at most {} can be compiled; make "
                                          "it static const, or a Tensor",
                                          field.name, field.length * field.components, kMaxNoDiffArray);
    }
    bindLengths(schema);
    return schema;
}

std::string sceneName(const TypeInfo& type) {
    const bool takesParts = std::ranges::count(type.parameters, TypeKind::Parts, &GenericParameter::kind) > 0;
    const bool hasSuffix = type.name.size() > 2 && type.name.ends_with("Of");
    return takesParts && hasSuffix ? type.name.substr(0, type.name.size() - 2) : type.name;
}

const TypeInfo* findSceneType(const Catalog& catalog, const std::string& name, bool hasParts) {
    const TypeInfo* plain = catalog.find(name);
    if (plain != nullptr && (!hasParts || plain->field("parts") != nullptr))
        return plain;
    const TypeInfo* ofParts = catalog.find(name + "Of");
    return ofParts != nullptr && sceneName(*ofParts) == name ? ofParts : plain;
}

std::vector<std::string> sceneNames(const Catalog& catalog, TypeKind kind) {
    std::set<std::string> names;
    for (const TypeInfo* type : catalog.ofKind(kind))
        names.insert(sceneName(*type));
    return {names.begin(), names.end()};
}

const TypeInfo& libraryType(const Catalog& catalog, std::string_view name) {
    for (const TypeInfo& type : catalog.types)
        if (!type.isUser && type.name == name)
            return type;
    throw SystemError(fmt::format("the Slang library has no {}; the installation is damaged", name));
}

std::string_view kindName(TypeKind kind) {
    switch (kind) {
    case TypeKind::Shape:
        return "shape";
    case TypeKind::Profile:
        return "profile";
    case TypeKind::Parts:
        return "list of parts";
    case TypeKind::Material:
        return "material";
    case TypeKind::Texture:
        return "texture";
    case TypeKind::Light:
        return "light";
    case TypeKind::Environment:
        return "environment";
    case TypeKind::Camera:
        return "camera";
    default:
        return "struct";
    }
}

} // namespace isograd
