#include "compiler/worker/anchors.h"

#include <fmt/core.h>

namespace isograd {
namespace {

/// A differentiable method of one of the library's interfaces, and statements that call it on `x_`.
struct Method {
    TypeKind kind;
    std::string_view name;
    std::string_view calls;
};

constexpr std::array<Method, 10> kMethods = {
    {{TypeKind::Shape, "dist", "x_.dist(v_);"},
     {TypeKind::Shape, "coordinates", "x_.coordinates(v_);"},
     {TypeKind::Profile, "dist", "x_.dist(v_.xy);"},
     {TypeKind::Parts, "dist", "x_.dist(0, v_);"},
     {TypeKind::Material, "bsdf",
      "let b_ = x_.bsdf(TexturePoint()); b_.eval(v_, v_); b_.sample(v_, float3(0)); b_.appearance();"},
     {TypeKind::Texture, "evaluate", "x_.evaluate(TexturePoint());"},
     {TypeKind::Light, "sample", "x_.sample(v_, float2(0));"},
     {TypeKind::Light, "along", "x_.along(v_);"},
     {TypeKind::Environment, "radiance", "x_.radiance(v_);"},
     {TypeKind::Camera, "generateRay", "x_.generateRay(v_.xy, float2(0));"}}};

} // namespace

std::string anchorFor(const TypeInfo& type) {
    std::string calls;
    for (const Method& method : kMethods)
        if (method.kind == type.kind && type.declares(method.name))
            calls += method.calls;
    if (calls.empty() || !type.parameters.empty())
        return "";
    // The guard is for a file that is included twice.
    return fmt::format("\n#ifndef ISOGRAD_ANCHOR_{0}\n#define ISOGRAD_ANCHOR_{0}\n"
                       "[Differentiable] void isograd_anchor_{0}({0} x_, float3 v_) {{ {1} }}\n#endif\n",
                       type.slangName, calls);
}

} // namespace isograd
