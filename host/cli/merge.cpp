#include "base/files.h"
#include "cli/common.h"
#include "farm/partial_render.h"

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
        imageFormatFor(output_);
        requireWritable(output_);
        requireNotAnInput(output_, parts_);
        const PartialRender whole = mergePartialRenders(parts_);
        requireNotOutdone(whole.stamp(output_), Stamp::read(output_), output_);
        writePartialRender(output_, whole);

        const SampleSet missing = SampleSet({0, whole.samples.span().end()}).without(whole.samples);
        printMessage(fmt::format("Wrote {} (samples {})", output_.string(), whole.samples.text()));
        if (!missing.empty())
            printMessage(fmt::format("note: no part holds samples {}", missing.text()));
        if (json_)
            printJson({{"samples", whole.samples.count()},
                       {"ranges", whole.samples.text()},
                       {"missing", missing.text()},
                       {"scene", whole.sceneHash},
                       {"size", {whole.pixels.width(), whole.pixels.height()}}});
        return 0;
    }

private:
    std::vector<std::filesystem::path> parts_;
    std::filesystem::path output_;
    bool json_ = false;
};

const Registration<MergeCommand> kRegistration("merge", "Combine partial renders into one picture");

} // namespace
} // namespace isograd
