#include "optimize/fit_report.h"

#include "base/text.h"
#include "image/html_figure.h"
#include "image/signed_scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace isograd {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; margin: 2em auto; max-width: 66em; padding: 0 1em; color: #222 }
.row { display: flex; gap: 8px } figure { margin: 0; flex: 1 } img { width: 100% }
figcaption { color: #666; text-align: center } .warning { background: #fff3cd; padding: .5em 1em }
table { border-collapse: collapse } td, th { padding: .1em 1em .1em 0; text-align: left; border-top: 1px solid #ddd }
svg { background: #f6f7f9; display: block } polyline { fill: none; stroke: #2563c9; stroke-width: 1.5 }
)";

/// A line through the values, from the lowest at the bottom to the highest at the top.
std::string curve(const std::vector<double>& values, int width, int height) {
    constexpr double kInset = 4;
    const auto [low, high] = std::ranges::minmax(values);
    std::string points;
    for (size_t i = 0; i < values.size(); ++i) {
        const double across = static_cast<double>(i) / static_cast<double>(std::max<size_t>(values.size() - 1, 1));
        const double down = high > low ? (high - values[i]) / (high - low) : 0.5;
        points += fmt::format("{:.1f},{:.1f} ", std::lerp(kInset, width - kInset, across),
                              std::lerp(kInset, height - kInset, down));
    }
    return fmt::format(R"(<svg width="{}" height="{}"><polyline points="{}"/></svg>)", width, height, points);
}

std::string viewSection(const FitTarget& target, const Image& start, const Image& result) {
    Image difference = result;
    float mean = 0;
    for (size_t i = 0; i < difference.pixels().size(); ++i) {
        const glm::vec4 wanted = target.image.pixels()[i];
        difference.pixels()[i] = (result.pixels()[i] - wanted) * target.weight.pixels()[i];
        mean += (wanted.r + wanted.g + wanted.b) / 3 / static_cast<float>(difference.pixels().size());
    }
    // A scale fitted to the difference itself would make mere noise look like a failure.
    const float range = std::max(mean, signedRangeFor(difference));
    return fmt::format(
        R"(<h2>{}</h2><div class="row">{}{}{}{}</div>)", escapeHtml(target.name), htmlFigure(target.image, "target"),
        htmlFigure(start, "start"), htmlFigure(result, "result"),
        htmlFigure(signedColors(difference, range), fmt::format("result - target, red at +{:.2g}", range)));
}

std::string heldOutSection(const HeldOutPictures& view) {
    return fmt::format(R"(<h2>{}, held out</h2><p>PSNR {:.1f} dB{}.</p><div class="row">{}{}</div>)",
                       escapeHtml(view.name), view.psnr,
                       view.objectPsnr ? fmt::format(", and {:.1f} dB on the object alone", *view.objectPsnr) : "",
                       htmlFigure(view.photograph, "photograph"), htmlFigure(view.result, "result"));
}

std::string lossSection(const std::vector<FitStep>& history) {
    const double floor = std::max(1e-7 * history.front().loss, 1e-30);
    std::vector<double> logarithms;
    logarithms.reserve(history.size());
    for (const FitStep& step : history)
        logarithms.push_back(std::log(std::max(step.loss, floor)));
    return fmt::format("<h2>Loss</h2><p>From {:.3g} to {:.3g} in {} steps, on a logarithmic scale.</p>{}",
                       history.front().loss, history.back().loss, history.size() - 1, curve(logarithms, 640, 200));
}

std::string parameterSection(const Fitter& fitter, const Scene& fitted) {
    std::string html = "<h2>Parameters</h2><table><tr><th>Path<th>Start<th>Result<th>Course";
    for (size_t i = 0; i < fitter.numbers().size(); ++i) {
        const Value& value = fitter.numbers()[i].value;
        std::vector<double> course;
        for (const FitStep& step : fitter.history())
            course.push_back(step.numbers[i]);
        html += fmt::format("<tr><td><code>{}</code><td>{:.5g}<td>{:.5g}<td>{}", escapeHtml(value.path), course.front(),
                            fitted.get(value).front(), curve(course, 240, 32));
    }
    return html + "</table>";
}

} // namespace

std::string fitReport(const std::string& title, Fitter& fitter, const std::vector<Image>& starts,
                      const FitVerdict& verdict, const Scene& fitted, const std::vector<HeldOutPictures>& heldOut) {
    std::string html = fmt::format(
        R"(<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Fit of {0}</title><style>{1}</style>)"
        "<h1>Fit of {0}</h1><p>The result {2} the {4}: its typical error is {3:.1f}%.</p>",
        escapeHtml(title), kStyle, verdict.matches ? "matches" : "does not match", 100 * verdict.typicalError,
        fitted.fit->surface ? "target" : "pictures");
    for (const std::string& warning : verdict.warnings)
        html += fmt::format(R"(<p class="warning">{}</p>)", escapeHtml(warning));
    for (const HeldOutPictures& view : heldOut)
        html += heldOutSection(view);
    for (size_t i = 0; i < starts.size(); ++i)
        html += viewSection(fitter.targets()[i], starts.at(i), fitter.render(fitter.targets()[i]));
    if (starts.size() < fitter.targets().size())
        html += fmt::format("<p>{} more targets are not shown.</p>", fitter.targets().size() - starts.size());
    if (!fitter.history().empty())
        html += lossSection(fitter.history()) + (fitter.numbers().empty() ? "" : parameterSection(fitter, fitted));
    return html + "</html>\n";
}

} // namespace isograd
