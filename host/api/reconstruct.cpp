#include "isograd/reconstruct.h"

#include "api/boundary.h"
#include "api/jobs.h"
#include "base/text.h"
#include "io/fit_output.h"
#include "io/inputs.h"
#include "io/load.h"
#include "optimize/reconstruction_scene.h"
#include "platform/files.h"

#include <fmt/format.h>

#include <bit>

namespace isograd {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLeastPhotographs = 3;
/// Without a list of test views, every eighth is held out, as is usual for novel views.
constexpr size_t kHeldOutStride = 8;

/// A cell is about this many pixels wide, within the limits below.
constexpr float kCellPixels = 2;
constexpr int kLeastDefaultCells = 32;
constexpr int kMostDefaultCells = 256;
/// The time grows with the pictures' pixels, which follow the cells.
constexpr int kMostSoftwareCells = 64;

/// The user has named only the mesh.
void requireOwnFile(const fs::path& file, std::string_view mark) {
    requireWritable(file);
    if (fs::exists(file) && readFile(file).find(mark) == std::string::npos)
        throw InputError(file.string() +
                         ": it would be replaced, and is no earlier reconstruction's; choose another output");
}

std::optional<Aabb> checkedBox(const std::optional<BoundingBox>& bounds) {
    if (!bounds)
        return std::nullopt;
    const Aabb box{std::bit_cast<glm::vec3>(bounds->low), std::bit_cast<glm::vec3>(bounds->high)};
    if (!box.isBounded() || !(smallest(box.size()) > 0))
        throw InputError("the bounds need a low corner that is below the high one along each axis");
    return box;
}

int chooseResolution(const PhotoSurvey& survey, const DeviceInfo& device, const Monitor& monitor) {
    const float suited = largest(survey.box.size()) / (kCellPixels * survey.pixelSize);
    const int cells = static_cast<int>(std::clamp<float>(suited, kLeastDefaultCells, kMostDefaultCells)) / 16 * 16;
    if (!device.isSoftware || cells <= kMostSoftwareCells)
        return cells;
    monitor.say(
        Message::Level::Note,
        fmt::format("the grid has {} cells a side on a software device; the photographs would bear --resolution {}",
                    kMostSoftwareCells, cells));
    return kMostSoftwareCells;
}

ReconstructionPlan planFor(const fs::path& dataset, const ReconstructOptions& options, const DeviceInfo& device,
                           const Monitor& monitor) {
    if (!fs::exists(dataset))
        throw InputError(dataset.string() + ": there is no such folder or file");
    std::vector<Photograph> photographs = readDataset(dataset);
    if (photographs.size() < kLeastPhotographs)
        throw InputError(fmt::format("{}: a shape takes {} photographs or more, not {}", dataset.string(),
                                     kLeastPhotographs, photographs.size()));
    const auto nameOf = [&](const fs::path& file) {
        return quoteString(fs::proximate(file, fs::absolute(options.output).parent_path()).generic_string());
    };
    ReconstructionPlan plan{.first = photographs.front(), .steps = options.steps, .dataset = nameOf(dataset)};

    const bool isSplit = fs::is_directory(dataset) ? !fs::exists(dataset / "transforms.json")
                                                   : dataset.filename() == "transforms_train.json";
    const fs::path tests = (fs::is_directory(dataset) ? dataset : dataset.parent_path()) / "transforms_test.json";
    if (isSplit && fs::exists(tests)) {
        plan.heldOut = nameOf(tests);
    } else {
        std::vector<size_t> indices;
        for (size_t i = kHeldOutStride - 1; i < photographs.size(); i += kHeldOutStride)
            indices.push_back(i);
        plan.heldOut = fmt::format("[{}]", fmt::join(indices, ", "));
        for (size_t i = indices.size(); i-- > 0;)
            photographs.erase(photographs.begin() + static_cast<ptrdiff_t>(indices[i]));
    }
    plan.survey = surveyPhotographs(photographs, checkedBox(options.bounds));
    plan.resolution = options.resolution ? *options.resolution : chooseResolution(plan.survey, device, monitor);
    return plan;
}

} // namespace

ReconstructResult reconstruct(const Engine& engine, const fs::path& dataset, const ReconstructOptions& options,
                              const Monitor& monitor) {
    return guarded(monitor, [&] {
        if (options.output.empty())
            throw InputError("a reconstruction needs a mesh file to write");
        if (options.resolution &&
            (*options.resolution < kMinGridResolution || *options.resolution > kMaxGridResolution))
            throw InputError(fmt::format("the resolution must be from {} to {}, not {}", kMinGridResolution,
                                         kMaxGridResolution, *options.resolution));
        requireMeshFile(options.output);
        const fs::path file = fs::path(options.output).replace_extension(".toml");
        ReconstructResult result{.report = fs::path(options.output).replace_extension(".html")};
        requireOwnFile(file, kReconstructionHeading);
        requireOwnFile(result.report, "<title>Fit of " + escapeHtml(file.filename().string()));

        Context& context = *EngineAccess::context(engine);
        const ReconstructionPlan plan = planFor(dataset, options, context.device().info(), monitor);
        Program program(context, loadScene(context.compiler(),
                                           {.file = file, .text = reconstructionText(plan), .isGenerated = true}));
        for (const fs::path& output : {options.output, result.report})
            requireNotAnInput(output, inputsOf(program.scene()));
        const auto keep = [&](const FitResult& /*fitted*/) { writeFitted(file, program.scene(), program.scene()); };
        result.fit = runFit(program, result.report, monitor, keep, {.output = file, .resumes = options.resumes});
        result.fit.output = file;
        if (!result.fit.isComplete)
            return result;

        Mesher mesher(program);
        const auto paint = [&](std::span<const glm::vec3> points) {
            return reconstructedColors(program.scene(), points);
        };
        result.mesh = runMesher(
            mesher, {.resolution = std::max(plan.resolution, kDefaultMeshResolution), .output = options.output},
            monitor, paint);
        return result;
    });
}

} // namespace isograd
