// What the user opens and saves.

#include "image/image_file.h"
#include "viewer/application.h"

#include <fmt/core.h>

#include <utility>

namespace isograd {

namespace fs = std::filesystem;

void Application::leave(Task task) {
    if (!workspace_->hasUnsavedEdits() && fitting.run() == nullptr) {
        task();
        return;
    }
    afterUnsavedEdits = std::move(task);
    report_(workspace_->file().string() + " has unsaved edits");
}

void Application::open(const fs::path& file, bool isPreset) {
    fitting.discard();
    version_ += updater_->version() + 1;
    updater_ = std::make_unique<SceneUpdater>(context_);
    workspace_ = std::make_unique<Workspace>(context_, SceneSource{file}, isPreset);
    settings = {.samplesPerFrame = settings.samplesPerFrame};
    selection = {};
    pickedPoint_.reset();
    drawnGeneration_ = reportedGeneration_ = 0;
}

void Application::save(bool asksForName, const Task& then) {
    const auto write = [this, then](const fs::path& file) {
        if (fitting.run() != nullptr)
            fitting.keep(*editor());
        if (!workspace_->save(file))
            return;
        tell("saved " + file.string());
        if (then)
            then();
    };
    if (!asksForName && workspace_->hasOwnFile()) {
        write(fs::path(workspace_->file()));
        return;
    }
    const fs::path folder = workspace_->isPreset() ? fs::path() : workspace_->file().parent_path();
    const fs::path name = workspace_->file().filename().replace_extension(".toml");
    fileQuestion = {"Save the scene as", {".toml"}, folder / name, true, write};
}

void Application::withImage(const std::function<void(const std::string&)>& use) {
    const fs::path folder = fs::absolute(workspace_->file()).parent_path();
    fileQuestion = {"Choose an image",
                    {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".exr", ".hdr", ".pfm"},
                    folder / "",
                    false,
                    [use, folder](const fs::path& file) { use(fs::proximate(file, folder).generic_string()); }};
}

void Application::withImageFor(const TypeInfo& type, const std::function<void(const std::string&)>& use) {
    if (needsImage(*editor()->scene().catalog, type))
        withImage(use);
    else
        use({});
}

void Application::writeScreenshot() {
    isScreenshotWanted_ = false;
    later([this] {
        fs::path file;
        for (int number = 1; file.empty() || fs::exists(file); ++number)
            file = fmt::format("{}-{:03}.png", workspace_->file().stem().string(), number);
        writeImage(file, viewport_.display().download(), {.transfer = Transfer::Linear});
        tell("wrote " + file.string());
    });
    runTasks();
}

} // namespace isograd
