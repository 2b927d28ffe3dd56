#include "compiler/worker/reflection.h"

#include "compiler/renaming.h"
#include "compiler/worker/field_types.h"
#include "compiler/worker/plain_calls.h"
#include "compiler/worker/shaders.h"
#include "isograd/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

using DeclKind = slang::DeclReflection::Kind;

class Reflector {
public:
    Reflector(Session& session, slang::IModule& library) : session_(session), layout_(*library.getLayout()) {
        for (const auto& [name, kind] : kInterfaces)
            if (slang::TypeReflection* interface = layout_.findTypeByName(name))
                interfaces_.emplace_back(interface, kind);
    }

    void addModule(slang::IModule& module) {
        if (modules_.insert(&module).second)
            for (const Struct& found : structsIn(module))
                add(describe(found));
    }

    std::vector<TypeInfo> finish() {
        std::set<std::string> known;
        for (const TypeInfo& type : types_)
            known.insert(type.slangName);
        for (TypeInfo& type : types_)
            for (FieldInfo& field : type.fields)
                markUnknownStructs(field.type, known);
        return std::move(types_);
    }

private:
    struct Struct {
        slang::DeclReflection* declaration;
        slang::GenericReflection* generic; ///< Null if it is not generic.
        std::filesystem::path file;
    };

    std::vector<Struct> structsIn(slang::IModule& module) {
        std::vector<Struct> structs;
        for (slang::DeclReflection* child : module.getModuleReflection()->getChildren()) {
            slang::GenericReflection* generic = child->getKind() == DeclKind::Generic ? child->asGeneric() : nullptr;
            slang::DeclReflection* declaration = generic != nullptr ? generic->getInnerDecl() : child;
            const std::string name = nameOf(declaration);
            if (declaration->getKind() == DeclKind::Struct && !name.empty() && !name.starts_with('$'))
                structs.push_back({declaration, generic, fileOf(*declaration, module)});
        }
        return structs;
    }

    void add(TypeInfo type) {
        const auto namesake = std::find_if(types_.rbegin(), types_.rend(),
                                           [&](const TypeInfo& other) { return other.name == type.name; });
        if (namesake != types_.rend()) {
            if (namesake->isUser == type.isUser)
                throw InputError(fmt::format("{}:{}: '{}' is already defined at {}:{}; rename one of them",
                                             type.file.string(), type.line, type.name, namesake->file.string(),
                                             namesake->line));
            namesake->isHidden = true;
        }
        types_.push_back(std::move(type));
    }

    TypeKind kindOf(slang::TypeReflection* type) {
        for (const auto& [interface, kind] : interfaces_)
            if (layout_.isSubType(type, interface))
                return kind;
        return TypeKind::Plain;
    }

    /// A module may include other files. One from the cache knows no locations.
    std::filesystem::path fileOf(slang::DeclReflection& declaration, slang::IModule& module) {
        slang::SourceLocation location;
        session_->getDeclSourceLocation(&declaration, &location);
        return location.filePath != nullptr ? location.filePath : ModuleCache::sourceOf(module.getFilePath());
    }

    /// A struct that a macro wrote has no outline, and so no documentation.
    TypeOutline writtenOf(const TypeInfo& type) {
        const Outline& outline = session_.sources().outline(type.file);
        TypeOutline written = outline.types.contains(type.name) ? outline.types.at(type.name) : TypeOutline();
        if (outline.extensionMethods.contains(type.name))
            std::ranges::copy(outline.extensionMethods.at(type.name), std::back_inserter(written.methods));
        return written;
    }

    TypeInfo describe(const Struct& found) {
        slang::DeclReflection& declaration = *found.declaration;
        TypeInfo type;
        type.slangName = nameOf(&declaration);
        type.name = withUsersNames(type.slangName);
        type.file = found.file;
        type.isUser = session_.sources().isUsers(type.file);
        type.kind = kindOf(declaration.getType());
        if (found.generic != nullptr)
            type.parameters = parametersOf(*found.generic);
        TypeOutline written = writtenOf(type);
        type.methods = written.methods;
        type.hasConstructor = std::erase(type.methods, "__init") > 0;
        type.doc = written.doc;
        type.line = written.line;
        type.attributes = attributesOf(*declaration.getType(), type, type.line);
        type.hasDefaultConstructor = written.hasDefaultConstructor;
        type.isDifferentiable = layout_.isSubType(declaration.getType(), layout_.findTypeByName("IDifferentiable"));

        for (slang::DeclReflection* member : declaration.getChildren())
            if (member->getKind() == DeclKind::Variable)
                type.fields.push_back(describeField(*member->asVariable(), type, written.fields[nameOf(member)]));
        if (const std::optional<ModuleName> shader = shaderBehind(type.file)) {
            type.file = shader->file;
            type.line = 1;
        }
        return type;
    }

    std::vector<GenericParameter> parametersOf(slang::GenericReflection& generic) {
        std::vector<GenericParameter> parameters;
        for (unsigned i = 0; i < generic.getTypeParameterCount(); ++i) {
            slang::VariableReflection* variable = generic.getTypeParameter(i);
            GenericParameter parameter = {.name = nameOf(variable)};
            for (unsigned j = 0; j < generic.getTypeParameterConstraintCount(variable); ++j) {
                slang::TypeReflection* constraint = generic.getTypeParameterConstraintType(variable, j);
                parameter.constraints.push_back(withUsersNames(nameOf(constraint)));
                if (parameter.kind == TypeKind::Plain)
                    parameter.kind = kindOf(constraint);
            }
            parameters.push_back(parameter);
        }
        for (unsigned i = 0; i < generic.getValueParameterCount(); ++i)
            parameters.push_back({.name = nameOf(generic.getValueParameter(i)), .isValue = true});
        return parameters;
    }

    /// Slang reflects a default only if it is one literal. It does so after macros, which the outline cannot see
    /// through.
    static std::string initializerOf(slang::VariableReflection& variable, const FieldOutline& written) {
        if (!variable.hasDefaultValue())
            return written.initializer;
        const bool isFloat = variable.getType()->getScalarType() == slang::TypeReflection::Float32;
        if (float number = 0; isFloat && SLANG_SUCCEEDED(variable.getDefaultValueFloat(&number)))
            return fmt::format("{}", number);
        if (int64_t integer = 0; !isFloat && SLANG_SUCCEEDED(variable.getDefaultValueInt(&integer)))
            return std::to_string(integer);
        return written.initializer.empty() ? kHiddenInitializer : written.initializer;
    }

    static FieldInfo describeField(slang::VariableReflection& variable, const TypeInfo& owner,
                                   const FieldOutline& written) {
        FieldInfo field;
        field.name = nameOf(&variable);
        field.doc = written.doc;
        field.line = written.line > 0 ? written.line : owner.line;
        field.attributes = attributesOf(variable, owner, field.line);
        field.type = describeFieldType(*variable.getType(), owner.parameters);
        field.initializer = initializerOf(variable, written);
        field.isNoDiff = variable.findModifier(slang::Modifier::NoDiff) != nullptr;
        field.isConst = variable.findModifier(slang::Modifier::Const) != nullptr;
        // In `no_diff float v[4]`, Slang gives the modifier to the elements, and then lets nothing assign to them.
        field.isConst |= written.isNoDiff && !field.isNoDiff && field.type.arrayLength > 0;
        field.isNoDiff |= written.isNoDiff;
        field.isStatic = variable.findModifier(slang::Modifier::Static) != nullptr;
        return field;
    }

    template <typename Declared>
    static std::vector<Attribute> attributesOf(Declared& declared, const TypeInfo& owner, int line) {
        std::vector<Attribute> attributes;
        for (unsigned i = 0; i < declared.getUserAttributeCount(); ++i) {
            slang::Attribute* reflected = declared.getUserAttributeByIndex(i);
            Attribute attribute = {.name = nameOf(reflected)};
            for (uint32_t j = 0; j < reflected->getArgumentCount(); ++j) {
                size_t size = 0;
                if (float number = 0; SLANG_SUCCEEDED(reflected->getArgumentValueFloat(j, &number)))
                    attribute.numbers.push_back(number);
                else if (int integer = 0; SLANG_SUCCEEDED(reflected->getArgumentValueInt(j, &integer)))
                    attribute.numbers.push_back(static_cast<float>(integer));
                else if (const char* text = reflected->getArgumentValueString(j, &size))
                    attribute.strings.emplace_back(text, size);
                else
                    throw InputError(fmt::format("{}:{}: the arguments of [{}] must be literals, such as 0.5 or -2",
                                                 owner.file.string(), line, attribute.name));
            }
            attributes.push_back(attribute);
        }
        return attributes;
    }

    Session& session_;
    slang::ProgramLayout& layout_;
    std::vector<std::pair<slang::TypeReflection*, TypeKind>> interfaces_;
    std::set<slang::IModule*> modules_;
    std::vector<TypeInfo> types_;
};

} // namespace

Outcome reflect(Session& session) {
    Reflector reflector(session, session.load("isograd"));
    for (SlangInt i = 0; i < session->getLoadedModuleCount(); ++i)
        reflector.addModule(*session->getLoadedModule(i));
    for (size_t i = 0; i < session.job().request.userModules.size(); ++i)
        reflector.addModule(session.load(userModuleAlias(i)));
    Outcome outcome = {.types = reflector.finish()};
    refusePlainCalls(session);
    return outcome;
}

} // namespace isograd
