#include "base/text.h"
#include "check/report.h"
#include "image/html_figure.h"

#include <fmt/format.h>

namespace isograd {

namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
h2 { margin-top: 2.5rem; overflow-wrap: anywhere }
.pass { color: #187a36 } .fail { color: #c01c28 }
.finding { border-left: 4px solid #d9a000; background: #f6f6f6; padding: .4rem 1rem; margin: .6rem 0 }
.finding.error { border-color: #c01c28 } .finding p { margin: .2rem 0 }
.pictures { display: grid; grid-template-columns: repeat(4, 1fr); gap: .8rem }
figure { margin: 0 } img { width: 100% } figcaption { font-size: 13px; color: #555 }
)";

std::string verdict(bool passed) {
    return passed ? R"(<span class="pass">pass</span>)" : R"(<span class="fail">FAIL</span>)";
}

std::string toHtml(const Finding& finding) {
    std::string html = fmt::format("<div class=\"finding {0}\"><p><b>{0} {1}:</b> {2}</p>\n",
                                   finding.fails ? "error" : "note", nameOf(finding.kind), escapeHtml(finding.message));
    if (const auto& p = finding.point)
        html += fmt::format("<p>At <code>{}: {}</code></p>\n", formatNumbers({p->x, p->y, p->z}),
                            escapeHtml(formatReadings(finding.values)));
    if (!finding.seeded.empty())
        html += fmt::format("<p>With <code>{}</code></p>\n", escapeHtml(formatReadings(finding.seeded)));
    return html + fmt::format("<p>Mend: {}</p></div>\n", escapeHtml(finding.mend));
}

} // namespace

std::string toHtml(const CheckReport& report) {
    std::string html =
        fmt::format("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                    "<title>isograd check: {0}</title><style>{1}</style></head>\n"
                    "<body><h1>{2} {0}</h1>\n<p>Checked on {3}.</p>\n",
                    escapeHtml(report.source), kStyle, verdict(report.passed()), escapeHtml(report.device));
    for (const std::string& reason : report.skipped)
        html += fmt::format("<p>Skipped {}</p>\n", escapeHtml(reason));
    for (const ShapeReport& shape : report.shapes) {
        html += fmt::format("<h2>{} {}</h2>\n<p>{}.</p>\n", verdict(shape.passed()), escapeHtml(shape.title()),
                            formatFigures(shape.figures));
        for (const Finding& finding : shape.findings)
            html += toHtml(finding);
        html += "<div class=\"pictures\">\n";
        for (const Figure& picture : shape.pictures)
            html += htmlFigure(picture.image, picture.caption, Transfer::Linear) + "\n";
        html += "</div>\n";
    }
    return html + "</body></html>\n";
}

} // namespace isograd
