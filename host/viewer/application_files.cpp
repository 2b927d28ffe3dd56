// What the user opens and saves.

#include "isograd/pixels.h"
#include "viewer/application.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace isograd {

namespace fs = std::filesystem;

void Application::leave(Task task) {
    if (!files().hasUnsavedEdits && fitting.run() == nullptr) {
        task();
        return;
    }
    afterUnsavedEdits = std::move(task);
    report_(files().file.string() + " has unsaved edits");
}

void Application::open(const fs::path& file, bool isPreset) {
    view_ = LiveView(engine_, {file}, {.isPreset = isPreset});
    fitting.discard();
    isPlaying = false;
    settings = {.denoises = settings.denoises, .samplesPerFrame = settings.samplesPerFrame};
    selection = {};
    pickedPoint_.reset();
    reportedGeneration_ = 0;
}

void Application::save(bool asksForName, const Task& then) {
    const auto write = [this, then](const fs::path& file) {
        if (fitting.run() != nullptr)
            fitting.keep(*editor());
        if (!view_.save(file))
            return;
        tell("saved " + file.string());
        if (then)
            then();
    };
    if (!asksForName && !files().isPreset && !files().isStage) {
        write(files().file);
        return;
    }
    const fs::path folder = files().isPreset ? fs::path() : files().file.parent_path();
    const fs::path name = files().file.filename().replace_extension(".toml");
    fileQuestion = {"Save the scene as", {".toml"}, folder / name, true, write};
}

void Application::withFile(bool isMesh, const std::function<void(const std::string&)>& use) {
    const fs::path folder = fs::absolute(files().file).parent_path();
    const std::vector<std::string> meshes = {".obj", ".ply", ".stl", ".gltf", ".glb"};
    const std::vector<std::string> images = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".exr", ".hdr", ".pfm"};
    fileQuestion = {isMesh ? "Choose a mesh" : "Choose an image", isMesh ? meshes : images, folder / "", false,
                    [use, folder](const fs::path& file) { use(fs::proximate(file, folder).generic_string()); }};
}

void Application::withFileFor(const TypeDescription& type, const std::function<void(const std::string&)>& use) {
    const auto needs = [&](const char* kind) {
        return std::ranges::count(type.fields, kind, &FieldDescription::type) > 0;
    };
    if (needs("file") || needs("mesh"))
        withFile(needs("mesh"), use);
    else
        use({});
}

void Application::writeScreenshot() {
    isScreenshotWanted_ = false;
    later([this] {
        fs::path file;
        for (int number = 1; file.empty() || fs::exists(file); ++number)
            file = fmt::format("{}-{:03}.png", files().file.stem().string(), number);
        writePixels(file, view_.download());
        tell("wrote " + file.string());
    });
    runTasks();
}

} // namespace isograd
