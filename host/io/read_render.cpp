#include "io/read_keys.h"
#include "io/read_tables.h"
#include "io/toml.h"
#include "scene/path.h"

#include <fmt/core.h>

#include <limits>

namespace isograd {
namespace {

void readSize(const Node& size, RenderSettings& render) {
    if (!size.isArray() || size.children.size() != 2)
        size.failKind("a width and a height, such as [640, 360]");
    render.width = size.children[0].asCount(1, kMaxImageSide);
    render.height = size.children[1].asCount(1, kMaxImageSide);
    if (int64_t{render.width} * render.height > kMaxImagePixels)
        size.fail(fmt::format("a picture may have at most {} pixels, and {}x{} is more", kMaxImagePixels, render.width,
                              render.height));
}

} // namespace

RenderSettings readRender(const Node& table) {
    table.asTable({"size", "integrator", "samples", "bounces", "seed", "normals", "filtering", "intersection", "fog",
                   "exposure", "tone", "caustics", "clamp", "transparent", "scheduler"});
    RenderSettings render;
    readChoice(table, "integrator", kIntegratorNames, render.integrator);
    readChoice(table, "normals", kNormalsNames, render.normals);
    readChoice(table, "filtering", kFilteringNames, render.filtering);
    readChoice(table, "intersection", kIntersectionNames, render.intersection);
    readChoice(table, "scheduler", kSchedulerNames, render.scheduler);
    readChoice(table, "tone", kToneNames, render.tone);
    if (render.integrator == Integrator::Path)
        render.samples = kDefaultPathSamples;
    if (const Node* size = table.find("size"))
        readSize(*size, render);
    if (const Node* samples = table.find("samples"))
        render.samples = samples->asCount(1, kMaxSamples);
    if (const Node* bounces = table.find("bounces"))
        render.bounces = bounces->asCount(0, kMaxBounces);
    if (const Node* caustics = table.find("caustics"))
        render.caustics = caustics->asNumber(FieldKind::Bool) != 0;
    if (const Node* clamp = table.find("clamp"))
        render.clamp = clamp->asNumber(FieldKind::Float, kClampLimits);
    if (const Node* transparent = table.find("transparent"))
        render.transparent = transparent->asNumber(FieldKind::Bool) != 0;
    if (const Node* seed = table.find("seed"))
        render.seed = seed->asCount(0, std::numeric_limits<uint32_t>::max());
    if (const Node* fog = table.find("fog"))
        render.fog = fog->asNumber(FieldKind::Float, kFogLimits);
    if (const Node* exposure = table.find("exposure"))
        render.exposure = exposure->asNumber(FieldKind::Float, kExposureLimits);
    return render;
}

Comparison readCompare(const Node& table) {
    table.asTable({"path", "values"});
    const Node& path = table.require("path", R"("render.normals")");
    atPath(path, splitPath);
    const Node& values = table.require("values", R"(["autodiff", "differences"])");
    if (values.asArray().empty() || values.children.size() > kMaxStrips)
        values.failKind(fmt::format("from 1 to {} values", kMaxStrips));

    Comparison comparison{.path = path.text,
                          .origin = values.line == 0 ? "[compare]" : fmt::format("[compare] on line {},", values.line)};
    for (const Node& value : values.children) {
        const bool isWord = value.isString() && value.text.find_first_of("[{\"'") != 0 && !parseValue(value.text);
        comparison.values.push_back(isWord ? value.text : value.toToml());
    }
    return comparison;
}

} // namespace isograd
