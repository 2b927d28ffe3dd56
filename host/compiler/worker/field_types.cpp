#include "compiler/worker/field_types.h"

#include "compiler/renaming.h"
#include "compiler/worker/sources.h"

#include <algorithm>
#include <climits>

namespace isograd {
namespace {

using ReflectedKind = slang::TypeReflection::Kind;
using Form = FieldType::Form;

FieldType other(slang::TypeReflection& type) {
    Owned<ISlangBlob> fullName;
    type.getFullName(fullName.out());
    const std::string name(bytesOf(fullName));
    return {.name = withUsersNames(name), .slangName = name};
}

/// 0 if the count is a generic parameter, for which Slang throws an exception of its own.
size_t elementCount(slang::TypeReflection& type) {
    try {
        return type.getElementCount();
    } catch (...) {
        return 0;
    }
}

FieldType numeric(slang::TypeReflection& type) {
    static const std::map<slang::TypeReflection::ScalarType, std::pair<ScalarKind, std::string>> scalars = {
        {slang::TypeReflection::Float32, {ScalarKind::Float, "float"}},
        {slang::TypeReflection::Int32, {ScalarKind::Int, "int"}},
        {slang::TypeReflection::UInt32, {ScalarKind::Uint, "uint"}},
        {slang::TypeReflection::Bool, {ScalarKind::Bool, "bool"}}};
    const auto scalar = scalars.find(type.getScalarType());
    const size_t components = type.getKind() == ReflectedKind::Vector ? elementCount(type) : 1;
    if (scalar == scalars.end() || components < 1 || components > 4)
        return other(type);
    const std::string name = scalar->second.second + (components > 1 ? std::to_string(components) : "");
    return {.form = Form::Numeric,
            .scalar = scalar->second.first,
            .components = static_cast<int>(components),
            .name = name,
            .slangName = name};
}

FieldType array(slang::TypeReflection& type, const std::vector<GenericParameter>& parameters) {
    FieldType element = describeFieldType(*type.getElementType(), parameters);
    const size_t length = elementCount(type);
    if (element.arrayLength > 0 || length == 0 || length >= INT_MAX)
        return other(type);
    element.arrayLength = static_cast<int>(length);
    return element;
}

FieldType structure(slang::TypeReflection& type, const std::vector<GenericParameter>& parameters) {
    FieldType result = {.form = Form::Struct, .name = withUsersNames(nameOf(&type)), .slangName = nameOf(&type)};
    if (slang::GenericReflection* generic = type.getGenericContainer()) {
        if (generic->getValueParameterCount() > 0)
            return other(type);
        for (unsigned i = 0; i < generic->getTypeParameterCount(); ++i) {
            slang::TypeReflection* argument = generic->getConcreteType(generic->getTypeParameter(i));
            if (argument == nullptr)
                return other(type);
            result.arguments.push_back(describeFieldType(*argument, parameters));
        }
    }
    return result;
}

} // namespace

FieldType describeFieldType(slang::TypeReflection& type, const std::vector<GenericParameter>& parameters) {
    const std::string name = nameOf(&type);
    if (std::any_of(parameters.begin(), parameters.end(), [&](const auto& each) { return each.name == name; }))
        return {.form = Form::Parameter, .name = name, .slangName = name};
    switch (type.getKind()) {
    case ReflectedKind::Scalar:
    case ReflectedKind::Vector:
        return numeric(type);
    case ReflectedKind::Array:
        return array(type, parameters);
    case ReflectedKind::Struct:
        return structure(type, parameters);
    default:
        return other(type);
    }
}

void markUnknownStructs(FieldType& type, const std::set<std::string>& slangNames) {
    if (type.form == Form::Struct && !slangNames.contains(type.slangName))
        type.form = Form::Other;
    for (FieldType& argument : type.arguments) {
        markUnknownStructs(argument, slangNames);
        if (argument.form == Form::Other)
            type.form = Form::Other;
    }
}

std::string spellType(slang::TypeReflection& type) {
    const FieldType described = describeFieldType(type, {});
    return described.name + (described.arrayLength > 0 ? "[" + std::to_string(described.arrayLength) + "]" : "");
}

} // namespace isograd
