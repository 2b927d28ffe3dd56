#include "check/check.h"
#include "base/error.h"
#include "base/files.h"
#include "cli/common.h"
#include "cli/progress.h"
#include "cli/scene_argument.h"
#include "program/load.h"
#include "scene/inputs.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

class CheckCommand : public Command {
public:
    void declare(Options& options) override {
        scene_.declare(options);
        options.add("--object", "NAME", &options_.object, "Check only this object of the scene");
        options.add("--variants", "N", &options_.variants, "Sets of seeded values to try for each type (default: 4)")
            .range(0, 1000);
        options.add("--seed", "N", &seed_, "Choose other points and values").range(0, 1e9);
        options.add("--report", "FILE.html", &page_, "Write a page with slices, normals and their errors");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const SceneSource source = scene_.source();
        checkReportName(page_);
        const CheckReport report = measure(source);
        if (!page_.empty())
            writeFile(page_, toHtml(report));
        if (json_)
            printJson(toJson(report));
        else
            fmt::print("{}", toText(report));
        return report.passed() ? 0 : 1;
    }

private:
    CheckReport measure(const SceneSource& source) const {
        const auto context = device_.open();
        if (!page_.empty() && std::filesystem::exists(source.file))
            requireNotAnInput(page_, lowercaseExtension(source.file) == ".slang"
                                         ? context->compiler().reflect({source.file}).files
                                         : inputsOf(loadScene(*context, source)));
        if (const DeviceInfo& device = context->device().info(); !device.preservesNan)
            printMessage(fmt::format("warning: {} may hide values that are not finite; check on another device too",
                                     device.name));
        ProgressBar bar("Checking");
        CheckOptions options = options_;
        options.seed = static_cast<uint64_t>(seed_);
        options.pictures = !page_.empty();
        options.progress = [&](double done) { bar.update(done); };
        return check(*context, source, options);
    }

    SceneArgument scene_;
    DeviceArgument device_;
    CheckOptions options_;
    int seed_ = 0;
    std::filesystem::path page_;
    bool json_ = false;
};

const Registration<CheckCommand> kRegistration("check", "Test the distances and derivatives of shapes");

} // namespace
} // namespace isograd
