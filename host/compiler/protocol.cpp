#include "compiler/protocol.h"

#include <nlohmann/json.hpp>

#include <sys/socket.h>

#include <cerrno>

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
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileRequest, module, file, userModules, generated, target, optimize)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, library, request, entryPoints, cache)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dependency, path, hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, error, types, kernels, dependencies)

namespace {

std::string toCbor(const nlohmann::json& value) {
    std::string bytes;
    nlohmann::json::to_cbor(value, bytes);
    return bytes;
}

/// Calls `transfer` with the number of bytes done until all are.
template <typename Transfer>
bool transferAll(size_t size, Transfer transfer) {
    for (size_t done = 0; done < size;) {
        const ssize_t count = transfer(done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool sendAll(int socket, const char* data, size_t size) {
    return transferAll(size, [&](size_t done) { return send(socket, data + done, size - done, MSG_NOSIGNAL); });
}

bool receiveAll(int socket, char* data, size_t size) {
    return transferAll(size, [&](size_t done) { return recv(socket, data + done, size - done, 0); });
}

} // namespace

std::string userModuleAlias(size_t index) {
    return "isograd_user_" + std::to_string(index);
}

std::string encode(const Job& job) {
    return toCbor(job);
}

std::string encode(const Outcome& outcome) {
    return toCbor(outcome);
}

Job decodeJob(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<Job>();
}

Outcome decodeOutcome(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<Outcome>();
}

bool sendMessage(int socket, std::string_view message) {
    const uint64_t size = message.size();
    return sendAll(socket, reinterpret_cast<const char*>(&size), sizeof size) && sendAll(socket, message.data(), size);
}

std::optional<std::string> receiveMessage(int socket) {
    uint64_t size = 0;
    if (!receiveAll(socket, reinterpret_cast<char*>(&size), sizeof size))
        return std::nullopt;
    std::string message(size, '\0');
    if (!receiveAll(socket, message.data(), size))
        return std::nullopt;
    return message;
}

} // namespace isograd
