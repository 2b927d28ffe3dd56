#include "check/check.h"

#include "api/boundary.h"
#include "api/jobs.h"
#include "io/inputs.h"
#include "io/load.h"
#include "platform/files.h"

#include <nlohmann/json.hpp>

namespace isograd {
namespace {

ShapeCheckOptions prepare(Context& context, const CheckOptions& options, const Monitor& monitor) {
    constexpr int kMostVariants = 1000;
    if (options.variants < 0 || options.variants > kMostVariants)
        throw InputError("the number of variants must be from 0 to " + std::to_string(kMostVariants));
    if (const DeviceInfo& device = context.device().info(); !device.preservesNan)
        monitor.say(Message::Level::Warning,
                    device.name + " may hide values that are not finite; check on another device too");
    return {.variants = options.variants,
            .seed = options.seed,
            .pictures = !options.report.empty(),
            .object = options.object,
            .progress = [&monitor](double done) {
                monitor.report({"Checking", done});
            }};
}

CheckResult publish(const CheckReport& report, const std::filesystem::path& page) {
    if (!page.empty())
        writeFile(page, toHtml(report));
    // A file's name need not be UTF-8.
    CheckResult result{.passed = report.passed(),
                       .text = toText(report),
                       .json = toJson(report).dump(2, ' ', false, nlohmann::json::error_handler_t::replace)};
    for (const ShapeReport& shape : report.shapes) {
        for (const Finding& found : shape.findings)
            result.findings.push_back({shape.object, shape.type, nameOf(found.kind), found.fails, found.parameter,
                                       found.message, found.mend});
    }
    return result;
}

} // namespace

CheckResult runCheck(Context& context, const Scene& scene, const CheckOptions& options, const Monitor& monitor) {
    requireReportFile(options.report);
    if (!options.report.empty())
        requireNotAnInput(options.report, inputsOf(scene));
    return publish(checkScene(context, scene, prepare(context, options, monitor)), options.report);
}

CheckResult checkShapes(const Engine& engine, const SceneSource& source, const CheckOptions& options,
                        const Monitor& monitor) {
    return guarded(monitor, [&] {
        Context& context = *EngineAccess::context(engine);
        requireReportFile(options.report);
        if (!options.report.empty() && std::filesystem::exists(source.file))
            requireNotAnInput(options.report, lowercaseExtension(source.file) == ".slang"
                                                  ? context.compiler().reflect({source.file}).files
                                                  : inputsOf(loadScene(context.compiler(), source)));
        return publish(check(context, source, prepare(context, options, monitor)), options.report);
    });
}

} // namespace isograd
