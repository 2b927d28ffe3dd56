#include "cli/common.h"
#include "isograd/types.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace isograd {
namespace {

class NewCommand : public Command {
public:
    void declare(Options& options) override {
        options.positional("NAME", &name_, "What to call the shape and its two files").required();
        declareJson(options, &json_);
    }

    int run() override {
        const StarterFiles starter = writeStarterFiles(name_);
        const std::string module = starter.module.string();
        const std::string scene = starter.scene.string();
        if (json_)
            printJson({{"module", module}, {"scene", scene}, {"type", starter.type}});
        else
            printMessage(fmt::format("Wrote the shape {} to {}, and a scene for it to {}.\n"
                                     "Give the scene to `isograd view`, `render`, `check` or `mesh`.",
                                     starter.type, module, scene));
        return 0;
    }

private:
    std::filesystem::path name_;
    bool json_ = false;
};

const Registration<NewCommand> kNew("new", "Start a shape of your own, with a scene for it");

} // namespace
} // namespace isograd
