#include "check/report.h"

#include "base/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

namespace isograd {

namespace {

std::string toText(const Finding& finding) {
    std::string text =
        fmt::format("  {} {}: {}\n", finding.fails ? "error" : "note", nameOf(finding.kind), finding.message);
    if (const auto& p = finding.point)
        text += fmt::format("    at {}: {}\n", formatNumbers({p->x, p->y, p->z}), formatReadings(finding.values));
    if (!finding.seeded.empty())
        text += fmt::format("    with {}\n", formatReadings(finding.seeded));
    return text + fmt::format("    mend: {}\n", finding.mend);
}

nlohmann::json toJson(const std::vector<Reading>& readings) {
    auto object = nlohmann::json::object();
    for (const auto& [name, numbers] : readings)
        object[name] = numbers.size() == 1 ? nlohmann::json(numbers[0]) : nlohmann::json(numbers);
    return object;
}

nlohmann::json toJson(const Finding& finding) {
    nlohmann::json object = {{"kind", nameOf(finding.kind)},     {"severity", finding.fails ? "error" : "note"},
                             {"message", finding.message},       {"mend", finding.mend},
                             {"values", toJson(finding.values)}, {"seeded", toJson(finding.seeded)}};
    if (!finding.parameter.empty())
        object["parameter"] = finding.parameter;
    if (const auto& p = finding.point)
        object["point"] = {p->x, p->y, p->z};
    if (finding.safeSlope > 0)
        object["safe_slope"] = finding.safeSlope;
    return object;
}

nlohmann::json toJson(const ShapeReport& shape) {
    auto findings = nlohmann::json::array();
    for (const Finding& finding : shape.findings)
        findings.push_back(toJson(finding));
    const CheckFigures& figures = shape.figures;
    return {{"object", shape.object},
            {"type", shape.type},
            {"alike", shape.alike},
            {"passed", shape.passed()},
            {"findings", findings},
            {"points", figures.points},
            {"creases", figures.creases},
            {"parameters", figures.parameters},
            {"rays", figures.rays},
            {"mode_error", figures.modeError},
            {"difference_error", figures.differenceError},
            {"largest_slope", figures.largestSlope}};
}

} // namespace

std::string nameOf(FindingKind kind) {
    constexpr std::array kNames = {"not-finite",         "modes-disagree",   "wrong-gradient", "wrong-derivative",
                                   "missing-derivative", "vanishing-normal", "steep",          "overshoot",
                                   "no-surface",         "wrong-bounds",     "wrong-hit"};
    return kNames.at(static_cast<size_t>(kind));
}

bool ShapeReport::passed() const {
    return std::ranges::none_of(findings, &Finding::fails);
}

std::string ShapeReport::title() const {
    if (object.empty())
        return type;
    return fmt::format("{}{}: {}", object, alike.empty() ? "" : fmt::format(" and {} alike", alike.size()), type);
}

bool CheckReport::passed() const {
    return std::ranges::all_of(shapes, &ShapeReport::passed);
}

std::string formatNumbers(const std::vector<float>& numbers) {
    return numbers.size() == 1 ? fmt::format("{:.6g}", numbers[0]) : fmt::format("({:.6g})", fmt::join(numbers, ", "));
}

std::string formatReadings(const std::vector<Reading>& readings) {
    std::vector<std::string> parts;
    parts.reserve(readings.size());
    for (const auto& [name, numbers] : readings)
        parts.push_back(name + " = " + formatNumbers(numbers));
    return join(parts, ", ");
}

std::string formatFigures(const CheckFigures& figures) {
    return fmt::format("{} points ({} on creases), {} parameters{}; slope {:.2f}; bwd_diff is within {:.0e} of "
                       "fwd_diff and {:.0e} of differences",
                       figures.points, figures.creases, figures.parameters,
                       figures.rays > 0 ? fmt::format(", {} rays", figures.rays) : "", figures.largestSlope,
                       figures.modeError, figures.differenceError);
}

std::string toText(const CheckReport& report) {
    std::string text;
    for (const ShapeReport& shape : report.shapes) {
        text +=
            fmt::format("{} {}\n  {}\n", shape.passed() ? "pass" : "FAIL", shape.title(), formatFigures(shape.figures));
        for (const Finding& finding : shape.findings)
            text += toText(finding);
    }
    for (const std::string& reason : report.skipped)
        text += fmt::format("skip {}\n", reason);
    return text + fmt::format("{} of {} passed\n", std::ranges::count_if(report.shapes, &ShapeReport::passed),
                              report.shapes.size());
}

nlohmann::json toJson(const CheckReport& report) {
    auto shapes = nlohmann::json::array();
    for (const ShapeReport& shape : report.shapes)
        shapes.push_back(toJson(shape));
    return {{"source", report.source},
            {"device", report.device},
            {"passed", report.passed()},
            {"shapes", shapes},
            {"skipped", report.skipped}};
}

} // namespace isograd
