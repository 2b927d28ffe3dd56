#include "glsl/module.h"

#include <bit>

namespace isograd::glsl {

Id Module::globalNamed(std::string_view name) const {
    for (const auto& [id, own] : names)
        if (own == name && values.contains(id) && values.at(id).kind == SsaValue::Kind::Global)
            return id;
    return 0;
}

Id Module::numericType(Type::Kind scalar, uint32_t components) {
    const Type wanted = components == 1 ? Type{scalar} : Type{Type::Kind::Vector, numericType(scalar), components};
    for (const auto& [id, type] : types)
        if (type.kind == wanted.kind && type.element == wanted.element && type.count == wanted.count)
            return id;
    types[nextId] = wanted;
    return nextId++;
}

bool Module::isFloats(Id type, uint32_t components) const {
    const Type& own = types.at(type);
    return components == 1 ? own.kind == Type::Kind::Float
                           : own.kind == Type::Kind::Vector && own.count == components && isFloats(own.element, 1);
}

Type::Kind Module::scalarOf(Id type) const {
    const Type& own = types.at(type);
    return own.element != 0 ? scalarOf(own.element) : own.kind;
}

Id Module::add(SsaValue value) {
    values[nextId] = std::move(value);
    return nextId++;
}

Id Module::filled(Id type, float number) {
    SsaValue constant{SsaValue::Kind::Constant, type, isFloats(type, 1) ? std::bit_cast<uint32_t>(number) : 0};
    for (uint32_t i = 0; number != 0 && i < types.at(type).count; ++i)
        constant.parts.push_back(filled(types.at(type).part(i), number));
    return add(std::move(constant));
}

} // namespace isograd::glsl
