#include "io/render_keys.h"

#include "base/text.h"
#include "io/read_tables.h"
#include "io/tree.h"
#include "isograd/error.h"

#include <fmt/format.h>

#include <map>

namespace isograd {
namespace {

using Member = std::variant<uint32_t RenderSettings::*, float RenderSettings::*>;

const std::vector<Member>& membersAt(const std::string& path) {
    static const std::map<std::string, std::vector<Member>> members{
        {"render.size", {&RenderSettings::width, &RenderSettings::height}},
        {"render.samples", {&RenderSettings::samples}},
        {"render.bounces", {&RenderSettings::bounces}},
        {"render.seed", {&RenderSettings::seed}},
        {"render.clamp", {&RenderSettings::clamp}},
        {"render.fog", {&RenderSettings::fog}},
        {"render.exposure", {&RenderSettings::exposure}}};
    if (const auto found = members.find(path); found != members.end())
        return found->second;
    std::vector<std::string> names;
    names.reserve(members.size());
    for (const auto& entry : members)
        names.push_back(entry.first);
    throw InputError(fmt::format("{} is no number of the scene{}", path, didYouMean(path, names)));
}

} // namespace

std::vector<double> getRenderKey(const RenderSettings& render, const std::string& path) {
    std::vector<double> numbers;
    for (const Member& member : membersAt(path))
        numbers.push_back(std::visit([&](auto pointer) { return static_cast<double>(render.*pointer); }, member));
    return numbers;
}

std::string setRenderKey(RenderSettings& render, const std::string& path, const std::vector<double>& numbers) {
    const std::vector<Member>& members = membersAt(path);
    const std::string list = fmt::format("{}", fmt::join(numbers, ", "));
    std::string value = numbers.size() == 1 ? list : "[" + list + "]";
    const Tree tree("", "the scene", {{path, value, "setting"}});
    const RenderSettings read = readRender(*tree.root().find("render"));
    for (const Member& member : members)
        std::visit([&](auto pointer) { render.*pointer = read.*pointer; }, member);
    return value;
}

} // namespace isograd
