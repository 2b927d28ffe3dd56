#pragma once

// Moving the parameters of a scene's `[fit]` table until its views look like their targets. See docs/fitting.md.

#include "isograd/engine.h"
#include "isograd/monitor.h"
#include "isograd/scene_source.h"

#include <map>

namespace isograd {

struct FitOptions {
    /// A TOML file for the scene with the fitted values. If it is the scene's own, only a match replaces it.
    std::filesystem::path output = {};
    /// An HTML file for the pictures, the loss curve and each parameter's course.
    std::filesystem::path report = {};
    /// A fit of tensors keeps NAME.checkpoint.toml beside its output until it is complete, and renews it this often.
    double checkpointSeconds = 60;
    /// Goes on from there.
    bool resumes = false;
};

/// How a fit has turned out.
struct FitVerdict {
    /// Whether every view agrees in what it asks to match.
    bool matches = false;
    /// Relative errors of colours over blocks of pixels: their root mean square, and the worst. Neither is less than
    /// the share by which the worst outline fails to overlap. For a `fit.target`: the median distance from it, and the
    /// 95th percentile, over its longest side.
    double typicalError = 0;
    double worstError = 0;
    /// Whole sentences: parameters that the pictures do not determine, terms that were left out, a poor match.
    std::vector<std::string> warnings;
};

/// How well the result predicts a view of `fit.held_out`, in decibels, on sRGB codes.
struct HeldOutView {
    std::string name;
    double psnr = 0;
    /// Inside its mask, if it has one.
    std::optional<double> objectPsnr = {};
};

struct FitResult : FitVerdict {
    /// False if it was stopped. The values are then the best so far.
    bool isComplete = true;
    /// The fitted numbers of each path in `fit.parameters`, but for tensors.
    std::map<std::string, std::vector<float>> parameters;
    /// At the start and after each step: the loss, and each single number.
    std::vector<double> losses;
    std::map<std::string, std::vector<float>> courses;
    /// Up to eight, and none if it was stopped.
    std::vector<HeldOutView> heldOut;
    /// By the clock, less compiling.
    double seconds = 0;
    /// Where the scene was written. That is beside `FitOptions::output` if the start had to be kept.
    std::filesystem::path output;
};

/// `LoadedScene::fit` does the same to a scene in memory.
FitResult fitScene(const Engine& engine, const SceneSource& source, const FitOptions& options = {},
                   const Monitor& monitor = {});

} // namespace isograd
