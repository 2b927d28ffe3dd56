#include "cli/fit_summary.h"

#include "cli/common.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace isograd {

void printFitSummary(const FitResult& result) {
    printMessage(fmt::format("Wrote {} ({} {} steps, {:.3g} s)", result.output.string(),
                             result.isComplete ? "fitted in" : "the best so far, stopped after",
                             std::max<size_t>(result.losses.size(), 1) - 1, result.seconds));
    for (const HeldOutView& view : result.heldOut)
        printMessage(fmt::format("Held out {}: PSNR {:.1f} dB{}", view.name, view.psnr,
                                 view.objectPsnr ? fmt::format(", {:.1f} dB on the object", *view.objectPsnr) : ""));
}

nlohmann::json fitAsJson(const Engine& engine, const FitResult& result) {
    nlohmann::json heldOut = nlohmann::json::array();
    for (const HeldOutView& view : result.heldOut)
        heldOut.push_back({{"name", view.name},
                           {"psnr", view.psnr},
                           {"object_psnr", view.objectPsnr ? nlohmann::json(*view.objectPsnr) : nullptr}});
    return {{"device", engine.deviceName()},    {"compile_seconds", engine.compileSeconds()},
            {"fit_seconds", result.seconds},    {"losses", result.losses},
            {"courses", result.courses},        {"parameters", result.parameters},
            {"matches", result.matches},        {"typical_error", result.typicalError},
            {"worst_error", result.worstError}, {"held_out", heldOut},
            {"warnings", result.warnings},      {"output", result.output.string()}};
}

} // namespace isograd
