#include "glsl/expressions.h"

#include "base/text.h"
#include "glsl/dialect.h"

#include <fmt/args.h>
#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace isograd::glsl {
namespace {

constexpr std::string_view kComponents = "xyzw";

// {T} is the result's type, and {A} the list of all operands.
const std::map<spv::Op, std::string_view> kOperations = {
    {spv::OpCopyObject, "{0}"},
    {spv::OpFNegate, "-{0}"},
    {spv::OpSNegate, "-{0}"},
    {spv::OpFAdd, "{0} + {1}"},
    {spv::OpIAdd, "{0} + {1}"},
    {spv::OpFSub, "{0} - {1}"},
    {spv::OpISub, "{0} - {1}"},
    {spv::OpFMul, "{0} * {1}"},
    {spv::OpIMul, "{0} * {1}"},
    {spv::OpFDiv, "glslDivide({A})"},
    {spv::OpSDiv, "{0} / {1}"},
    {spv::OpUDiv, "{0} / {1}"},
    {spv::OpFMod, "glslMod({A})"},
    {spv::OpSMod, "{0} % {1}"},
    {spv::OpUMod, "{0} % {1}"},
    {spv::OpVectorTimesScalar, "{0} * {T}({1})"},
    {spv::OpMatrixTimesScalar, "{0} * {1}"},
    {spv::OpVectorTimesMatrix, "mul({1}, {0})"},
    {spv::OpMatrixTimesVector, "mul({1}, {0})"},
    {spv::OpMatrixTimesMatrix, "mul({1}, {0})"},
    {spv::OpOuterProduct, "glslOuterProduct({A})"},
    {spv::OpTranspose, "transpose({0})"},
    {spv::OpDot, "glslDot({A})"},
    {spv::OpConvertFToS, "{T}({0})"},
    {spv::OpConvertFToU, "{T}({0})"},
    {spv::OpConvertSToF, "{T}({0})"},
    {spv::OpConvertUToF, "{T}({0})"},
    {spv::OpBitcast, "no_diff bit_cast<{T}>({0})"},
    {spv::OpShiftLeftLogical, "{0} << {T}({1})"},
    {spv::OpShiftRightLogical, "{0} >> {T}({1})"},
    {spv::OpShiftRightArithmetic, "{0} >> {T}({1})"},
    {spv::OpBitwiseAnd, "{0} & {1}"},
    {spv::OpBitwiseOr, "{0} | {1}"},
    {spv::OpBitwiseXor, "{0} ^ {1}"},
    {spv::OpNot, "~{0}"},
    {spv::OpLogicalAnd, "and({A})"},
    {spv::OpLogicalOr, "or({A})"},
    {spv::OpLogicalNot, "!{0}"},
    {spv::OpLogicalEqual, "{0} == {1}"},
    {spv::OpIEqual, "{0} == {1}"},
    {spv::OpFOrdEqual, "{0} == {1}"},
    {spv::OpLogicalNotEqual, "{0} != {1}"},
    {spv::OpINotEqual, "{0} != {1}"},
    {spv::OpFOrdNotEqual, "{0} != {1}"},
    {spv::OpFUnordNotEqual, "{0} != {1}"},
    {spv::OpFOrdLessThan, "({0}) < {1}"},
    {spv::OpSLessThan, "({0}) < {1}"},
    {spv::OpULessThan, "({0}) < {1}"},
    {spv::OpFOrdLessThanEqual, "{0} <= {1}"},
    {spv::OpSLessThanEqual, "{0} <= {1}"},
    {spv::OpULessThanEqual, "{0} <= {1}"},
    {spv::OpFOrdGreaterThan, "{0} > {1}"},
    {spv::OpSGreaterThan, "{0} > {1}"},
    {spv::OpUGreaterThan, "{0} > {1}"},
    {spv::OpFOrdGreaterThanEqual, "{0} >= {1}"},
    {spv::OpSGreaterThanEqual, "{0} >= {1}"},
    {spv::OpUGreaterThanEqual, "{0} >= {1}"},
    {spv::OpSelect, "select({A})"},
    {spv::OpAny, "any({0})"},
    {spv::OpAll, "all({0})"},
    {spv::OpIsNan, "isnan({0})"},
    {spv::OpIsInf, "isinf({0})"},
    {spv::OpDPdx, "glslDx({0})"},
    {spv::OpDPdy, "glslDy({0})"},
    {spv::OpFwidth, "abs(glslDx({0})) + abs(glslDy({0}))"},
};

const std::map<uint32_t, std::string_view> kFunctions = {
    {GLSLstd450Round, "round({0})"},
    {GLSLstd450RoundEven, "round({0})"},
    {GLSLstd450Trunc, "trunc({0})"},
    {GLSLstd450Floor, "floor({0})"},
    {GLSLstd450Ceil, "ceil({0})"},
    {GLSLstd450Fract, "frac({0})"},
    {GLSLstd450FAbs, "abs({0})"},
    {GLSLstd450SAbs, "abs({0})"},
    {GLSLstd450FSign, "{T}(sign({0}))"},
    {GLSLstd450SSign, "{T}(sign({0}))"},
    {GLSLstd450Radians, "radians({0})"},
    {GLSLstd450Degrees, "degrees({0})"},
    {GLSLstd450Sin, "sin({0})"},
    {GLSLstd450Cos, "cos({0})"},
    {GLSLstd450Tan, "tan({0})"},
    {GLSLstd450Asin, "glslAsin({0})"},
    {GLSLstd450Acos, "glslAcos({0})"},
    {GLSLstd450Atan, "atan({0})"},
    {GLSLstd450Atan2, "atan2({A})"},
    {GLSLstd450Sinh, "sinh({0})"},
    {GLSLstd450Cosh, "cosh({0})"},
    {GLSLstd450Tanh, "tanh({0})"},
    {GLSLstd450Asinh, "asinh({0})"},
    {GLSLstd450Acosh, "acosh({0})"},
    {GLSLstd450Atanh, "atanh({0})"},
    {GLSLstd450Pow, "pow({A})"},
    {GLSLstd450Exp, "exp({0})"},
    {GLSLstd450Log, "log({0})"},
    {GLSLstd450Exp2, "exp2({0})"},
    {GLSLstd450Log2, "log2({0})"},
    {GLSLstd450Sqrt, "sqrt({0})"},
    {GLSLstd450InverseSqrt, "rsqrt({0})"},
    {GLSLstd450Determinant, "glslDeterminant({0})"},
    {GLSLstd450MatrixInverse, "glslInverse({0})"},
    {GLSLstd450FMin, "glslMin({A})"},
    {GLSLstd450SMin, "min({A})"},
    {GLSLstd450UMin, "min({A})"},
    {GLSLstd450FMax, "glslMax({A})"},
    {GLSLstd450SMax, "max({A})"},
    {GLSLstd450UMax, "max({A})"},
    {GLSLstd450FClamp, "glslMin(glslMax({0}, {1}), {2})"},
    {GLSLstd450SClamp, "clamp({A})"},
    {GLSLstd450UClamp, "clamp({A})"},
    {GLSLstd450FMix, "lerp({A})"},
    {GLSLstd450Step, "step({A})"},
    {GLSLstd450SmoothStep, "smoothstep({A})"},
    {GLSLstd450Fma, "{0} * {1} + {2}"},
    {GLSLstd450Length, "length({0})"},
    {GLSLstd450Distance, "distance({A})"},
    {GLSLstd450Cross, "cross({A})"},
    {GLSLstd450Normalize, "glslNormalize({0})"},
    {GLSLstd450FaceForward, "dot({2}, {1}) < 0 ? {0} : -{0}"},
    {GLSLstd450Reflect, "{0} - 2 * dot({1}, {0}) * {1}"},
    {GLSLstd450Refract, "glslRefract({A})"},
    {GLSLstd450PackHalf2x16, "no_diff packHalf2x16({0})"},
    {GLSLstd450UnpackHalf2x16, "no_diff unpackHalf2x16ToFloat({0})"},
    {GLSLstd450PackUnorm2x16, "no_diff packUnorm2x16({0})"},
    {GLSLstd450UnpackUnorm2x16, "no_diff unpackUnorm2x16ToFloat({0})"},
    {GLSLstd450PackSnorm2x16, "no_diff packSnorm2x16({0})"},
    {GLSLstd450UnpackSnorm2x16, "no_diff unpackSnorm2x16ToFloat({0})"},
};

std::string scalarLiteral(Type::Kind kind, uint32_t bits) {
    if (kind == Type::Kind::Bool)
        return bits != 0 ? "true" : "false";
    if (kind == Type::Kind::Uint)
        return fmt::format("{}u", bits);
    const std::string text = kind == Type::Kind::Int ? std::to_string(std::bit_cast<int32_t>(bits))
                                                     : floatLiteral(std::bit_cast<float>(bits));
    return !text.starts_with('-') ? text : kind == Type::Kind::Int ? "int(" + text + ")" : "(" + text + ")";
}

} // namespace

std::string floatLiteral(float number) {
    return std::isfinite(number) ? decimalLiteral(number)
                                 : fmt::format("asfloat({}u)", std::bit_cast<uint32_t>(number));
}

bool isScreenDerivative(const Statement& statement) {
    return statement.operation == spv::OpDPdx || statement.operation == spv::OpDPdy ||
           statement.operation == spv::OpFwidth;
}

bool Speller::holdsFloats(Id type) const {
    const Type& own = module_.types.at(type);
    return own.kind == Type::Kind::Float || (own.element != 0 && holdsFloats(own.element)) ||
           std::ranges::any_of(own.members, [&](Id member) { return holdsFloats(member); });
}

std::string Speller::type(Id id) {
    constexpr std::array kScalars = {"void", "bool", "int", "uint", "float"};
    const Type& own = module_.types.at(id);
    if (own.count == 0)
        return kScalars.at(static_cast<size_t>(own.kind));
    if (own.kind == Type::Kind::Vector)
        return type(own.element) + std::to_string(own.count);
    if (own.kind == Type::Kind::Matrix)
        return fmt::format("float{}x{}", own.count, module_.types.at(own.element).count);
    if (module_.nameOf(id) == kChannelType)
        return "GlslChannel";
    if (declared_.contains(id))
        return declared_[id];
    const std::string name = fmt::format("{}_{}", own.kind == Type::Kind::Array ? "Array" : module_.nameOf(id), id);
    std::string members;
    for (size_t i = 0; i < own.members.size(); ++i)
        members += fmt::format("    {};\n", member(own.members[i], fmt::format("m{}", i)));
    declarations_ +=
        own.kind == Type::Kind::Array
            ? fmt::format("typealias {} = {}[{}];\n", name, type(own.element), own.count)
            : fmt::format("struct {}{}\n{{\n{}}}\n", name, holdsFloats(id) ? " : IDifferentiable" : "", members);
    return declared_[id] = name;
}

std::string Speller::member(Id id, const std::string& name) {
    // Slang lets nothing assign to the elements of a `no_diff` array.
    const bool needsMark = !holdsFloats(id) && module_.types.at(id).kind != Type::Kind::Array;
    return fmt::format("{}{} {}", needsMark ? "no_diff " : "", type(id), name);
}

std::string Speller::constant(Id id) {
    const SsaValue& own = module_.values.at(id);
    const Type& ownType = module_.typeOf(id);
    if (ownType.count == 0)
        return scalarLiteral(ownType.kind, own.bits);
    std::vector<std::string> parts;
    for (const Id part : own.parts)
        parts.push_back(value(part));
    if (ownType.kind == Type::Kind::Vector || ownType.kind == Type::Kind::Matrix)
        return fmt::format("{}({})", type(own.type), parts.empty() ? "0" : join(parts, ", "));
    if (!declared_.contains(id)) {
        declared_[id] = fmt::format("constant_{}", id);
        const std::string spelled = type(own.type);
        declarations_ += fmt::format("static const {} {} = {{ {} }};\n", spelled, declared_[id], join(parts, ", "));
    }
    return declared_[id];
}

std::string Speller::value(Id id) {
    // The number keeps a name apart from all of Slang's.
    return module_.values.at(id).kind == SsaValue::Kind::Constant ? constant(id)
                                                                  : fmt::format("{}_{}", module_.nameOf(id), id);
}

std::string Speller::index(Id& type, uint32_t at, const std::string& variableAt) const {
    const Type& own = module_.types.at(type);
    type = own.part(at);
    // WebGL clamps an index.
    if (!variableAt.empty())
        return fmt::format("[clamp(int({}), 0, {})]", variableAt, own.count - 1);
    return own.kind == Type::Kind::Struct   ? fmt::format(".m{}", at)
           : own.kind == Type::Kind::Vector ? fmt::format(".{}", kComponents[at])
                                            : fmt::format("[{}]", at);
}

std::string Speller::indexBy(Id& type, Id at) {
    const SsaValue& own = module_.values.at(at);
    return index(type, own.bits, own.kind == SsaValue::Kind::Constant ? "" : value(at));
}

std::string Speller::place(std::span<const Id> operands) {
    std::string text = value(operands[0]);
    Id part = module_.values.at(operands[0]).type;
    for (const Id at : operands.subspan(1))
        text += indexBy(part, at);
    return text;
}

std::string Speller::replaced(const std::string& whole, Id wholeType, std::span<const Id> indices,
                              const std::string& part) {
    if (indices.empty())
        return part;
    const Type& own = module_.types.at(wholeType);
    const SsaValue& at = module_.values.at(indices[0]);
    Id inner = wholeType;
    const std::string old = whole + indexBy(inner, indices[0]);
    const std::string changed = replaced(old, inner, indices.subspan(1), part);
    if (own.kind == Type::Kind::Array || at.kind != SsaValue::Kind::Constant)
        return fmt::format("glslWith({}, clamp(int({}), 0, {}), {})", whole, value(indices[0]), own.count - 1, changed);
    std::vector<std::string> parts;
    for (uint32_t i = 0; i < own.count; ++i)
        parts.push_back(i == at.bits ? changed : whole + index(inner = wholeType, i));
    return fmt::format("{}({})", type(wholeType), join(parts, ", "));
}

std::string Speller::assignment(std::span<const Id> operands, bool isDifferentiated) {
    const std::span<const Id> target = operands.first(operands.size() - 1);
    if (!isDifferentiated || !holdsFloats(module_.values.at(target[0]).type))
        return place(target) + " = " + value(operands.back());
    // Slang mixes up a variable and its derivative if it is assigned in parts, in a branch.
    return value(target[0]) + " = " +
           replaced(value(target[0]), module_.values.at(target[0]).type, target.subspan(1), value(operands.back()));
}

std::string Speller::shuffle(const Statement& statement) {
    const uint32_t first = module_.typeOf(statement.operands[0]).count;
    std::string swizzle;
    std::vector<std::string> parts;
    for (const uint32_t at : statement.literals) {
        swizzle += kComponents[at < first ? at : at - first];
        parts.push_back(value(statement.operands[at < first ? 0 : 1]) + "." + swizzle.back());
    }
    return std::ranges::max(statement.literals) < first
               ? value(statement.operands[0]) + "." + swizzle
               : fmt::format("{}({})", type(module_.values.at(statement.result).type), join(parts, ", "));
}

std::optional<std::string> Speller::expression(const Statement& statement) {
    if (statement.operation == spv::OpVectorExtractDynamic)
        return place(statement.operands);
    if (statement.operation == spv::OpVectorShuffle)
        return shuffle(statement);
    if (statement.operation == spv::OpCompositeExtract) {
        std::string text = value(statement.operands[0]);
        Id part = module_.values.at(statement.operands[0]).type;
        for (const uint32_t at : statement.literals)
            text += index(part, at, {});
        return text;
    }
    std::string_view form;
    if (const Type::Kind kind = module_.typeOf(statement.result).kind; statement.operation == spv::OpCompositeConstruct)
        form = kind == Type::Kind::Array || kind == Type::Kind::Struct ? "{{ {A} }}" : "{T}({A})";
    else if (statement.operation == spv::OpExtInst && kFunctions.contains(statement.literals[0]))
        form = kFunctions.at(statement.literals[0]);
    else if (kOperations.contains(statement.operation))
        form = kOperations.at(statement.operation);
    else
        return std::nullopt;
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    std::vector<std::string> operands;
    for (const Id operand : statement.operands)
        arguments.push_back(operands.emplace_back(value(operand)));
    arguments.push_back(fmt::arg("T", type(module_.values.at(statement.result).type)));
    arguments.push_back(fmt::arg("A", join(operands, ", ")));
    return fmt::vformat(form, arguments);
}

} // namespace isograd::glsl
