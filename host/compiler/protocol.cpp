#include "compiler/protocol.h"

#include <nlohmann/json.hpp>

namespace isograd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FieldType, form, scalar, components, arrayLength, name, slangName, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Attribute, name, numbers, strings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FieldInfo, name, doc, line, attributes, type, initializer, isNoDiff, isConst,
                                   isStatic)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GenericParameter, name, constraints, kind, isValue)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TypeInfo, name, doc, line, attributes, slangName, kind, file, isUser, isHidden,
                                   hasConstructor, hasDefaultConstructor, isDifferentiable, parameters, fields, methods)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ConstantMember, name, type, offset, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelParameter, name, kind, binding, isUsed, size, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompiledKernel, entryPoint, spirv, text, groupSize, parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, module, file, userModules, generated, target, isForLinking)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileJob, library, request, entryPoints, cache, seeksCulprit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dependency, path, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, error, isCrash, types, kernels, dependencies)

namespace {

std::string toCbor(const nlohmann::json& value) {
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

} // namespace

std::string userModuleAlias(size_t index) {
    return "isograd_user_" + std::to_string(index);
}

std::string encode(const CompileJob& job) {
    return toCbor(job);
}

std::string encode(const Outcome& outcome) {
    return toCbor(outcome);
}

CompileJob decodeJob(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<CompileJob>();
}

Outcome decodeOutcome(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<Outcome>();
}

} // namespace isograd
