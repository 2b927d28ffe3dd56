#include "isograd/check.h"
#include "cli/common.h"
#include "cli/console.h"
#include "cli/scene_argument.h"

#include <fmt/core.h>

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
        options.add("--report", "FILE.html", &options_.report, "Write a page with slices, normals and their errors");
        device_.declare(options);
        declareJson(options, &json_);
    }

    int run() override {
        const SceneSource source = scene_.source();
        options_.seed = static_cast<uint64_t>(seed_);
        const CheckResult result = checkShapes(device_.open(), source, options_, Console().monitor());
        fmt::print("{}", json_ ? result.json + "\n" : result.text);
        return result.passed ? 0 : 1;
    }

private:
    SceneArgument scene_;
    DeviceArgument device_;
    CheckOptions options_;
    int seed_ = 0;
    bool json_ = false;
};

const Registration<CheckCommand> kCheck("check", "Test the distances and derivatives of shapes");

} // namespace
} // namespace isograd
