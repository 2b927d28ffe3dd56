#include "cli/common.h"
#include "isograd/render_job.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

class MergeCommand : public Command {
public:
    void declare(Options& options) override {
        options.positional("PART", &parts_, "EXR files from `render --samples-from`, in any order").required();
        options.add("-o,--output", "FILE", &output_, "PNG, JPEG, PFM, or an EXR that can be merged again").required();
        declareJson(options, &json_);
    }

    int run() override {
        const MergeResult merged = mergeRenders(parts_, output_);
        printMessage(fmt::format("Wrote {} (samples {})", output_.string(), merged.ranges));
        if (!merged.missing.empty())
            printMessage("note: no part holds samples " + merged.missing);
        if (json_)
            printJson({{"samples", merged.samples},
                       {"ranges", merged.ranges},
                       {"missing", merged.missing},
                       {"scene", merged.sceneHash},
                       {"size", merged.size}});
        return 0;
    }

private:
    std::vector<std::filesystem::path> parts_;
    std::filesystem::path output_;
    bool json_ = false;
};

const Registration<MergeCommand> kMerge("merge", "Combine partial renders into one picture");

} // namespace
} // namespace isograd
