#include "live/workspace.h"

#include "compiler/shader_file.h"
#include "io/load.h"
#include "io/origin.h"
#include "io/stage.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "program/program.h"

#include <utility>

namespace isograd {
namespace {

namespace fs = std::filesystem;

constexpr double kPollSeconds = 0.04;

bool isShader(const fs::path& file) {
    return lowercaseExtension(file) == ".slang" && readTextFile(file).find("RWTexture2D") != std::string::npos;
}

/// What may mend an error, when the files that the source would have read are not known: those that are named in the
/// message, the modules beside any of them, and files that are yet to appear there.
std::vector<fs::path> suspects(const std::string& error, std::vector<fs::path> files) {
    files.emplace_back(error.substr(0, error.find(':')));
    std::set<fs::path> folders;
    for (const fs::path& file : files)
        folders.insert(file.has_parent_path() ? file.parent_path() : ".");
    for (const fs::path& folder : folders) {
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored))
            if (lowercaseExtension(entry.path()) == ".slang")
                files.push_back(entry.path());
        files.push_back(folder);
    }
    return files;
}

} // namespace

Workspace::Workspace(Context& context, SceneSource source, bool isPreset, std::string entryPoint)
    : context_(context), source_(std::move(source)), isPreset_(isPreset), entryPoint_(std::move(entryPoint)) {
    startReading(From::File);
    watchFiles();
}

bool Workspace::isStage() const {
    return isForStage(source_);
}

bool Workspace::poll() {
    if (job_ && job_->isDone()) {
        finishReading();
        return true;
    }
    if (sincePoll_.seconds() < kPollSeconds)
        return false;
    sincePoll_.restart();
    if (editor_ && !job_ && editor_->revision() != watchedRevision_) {
        // An edit may have named another image.
        readAt_ = fs::file_time_type::clock::now();
        watchFiles();
    }

    const bool wasChanging = isChanging();
    const bool hasSceneChanged = sceneWatcher_.poll() && (hasFileChanged() || !error_.empty() || job_);
    const bool haveAssetsChanged = assetWatcher_.poll();
    assetGeneration_ += haveAssetsChanged ? 1 : 0;
    if (hasSceneChanged && hasUnsavedEdits())
        hasConflict_ = hasFileChanged();
    if (!haveAssetsChanged && (!hasSceneChanged || hasConflict_))
        return hasSceneChanged || wasChanging;
    startReading(hasUnsavedEdits() ? From::Editor : From::File);
    return true;
}

bool Workspace::hasFileChanged() const {
    try {
        return !isForStage(source_) && readFile(source_.file) != knownText_;
    } catch (const InputError&) {
        return false; // A file that has gone has nothing to lose, and nothing to show.
    }
}

void Workspace::startReading(From from) {
    from_ = from;
    readAt_ = fs::file_time_type::clock::now();
    sinceChange_.restart();
    const SceneSource source = from == From::Editor ? SceneSource{source_.file, editor_->text()} : source_;
    job_.emplace([&context = context_, source, entryPoint = entryPoint_, canBeShader = !editor_] {
        Reading reading;
        if (canBeShader && isShader(source.file)) {
            reading.shader = std::make_unique<ShaderRunner>(context, source.file, entryPoint);
            return reading;
        }
        reading.scene = loadScene(context.compiler(), source);
        // The editor writes overrides into its text, where a track would undo them unnoticed.
        if (const auto& animation = reading.scene->animation; animation && !animation->clash.empty())
            throw InputError(animation->clash);
        if (reading.scene->isStaged) {
            reading.stage = std::make_unique<Program>(context, *reading.scene);
            reading.scene = reading.stage->scene();
        }
        return reading;
    });
}

void Workspace::finishReading() {
    try {
        error_.clear();
        accept(job_->take());
        ++generation_;
    } catch (const std::exception& error) {
        error_ = error.what();
    }
    job_.reset();
    watchFiles();
}

void Workspace::accept(Reading reading) {
    shader_ = std::move(reading.shader);
    if (!reading.scene)
        return;
    const Scene& scene = *reading.scene;
    stage_ = std::move(reading.stage);
    if (editor_ && from_ != From::FileOverEdits && (from_ == From::Editor || hasUnsavedEdits())) {
        // The edits may have been made while the file was being read.
        hasConflict_ = hasFileChanged();
        if (scene.modules == editor_->scene().modules)
            editor_->retype(scene.catalog);
        return;
    }
    if (editor_)
        editor_->reload(scene);
    else
        editor_ = std::make_shared<Editor>(scene);
    knownText_ = scene.origin->text;
}

void Workspace::watchFiles() {
    std::vector<fs::path> assets = shader_ ? shader_->files() : std::vector<fs::path>();
    if (lowercaseExtension(source_.file) == ".slang" || isShaderFile(source_.file) || isStagedMesh(source_))
        assets.push_back(source_.file);
    if (editor_) {
        const Scene& scene = editor_->scene();
        watchedRevision_ = editor_->revision();
        assets.insert(assets.end(), scene.modules.begin(), scene.modules.end());
        assets.insert(assets.end(), scene.catalog->files.begin(), scene.catalog->files.end());
        assets.insert(assets.end(), scene.meshFiles.begin(), scene.meshFiles.end());
        for (const ImageUse& image : scene.images)
            if (!image.file.empty() && !image.embedded)
                assets.push_back(image.file);
        for (const TensorUse& tensor : scene.tensors)
            if (!tensor.file.empty())
                assets.push_back(tensor.file);
    }
    if (!error_.empty()) {
        const std::vector<fs::path> more = suspects(error_, {source_.file});
        assets.insert(assets.end(), more.begin(), more.end());
    }
    if (!isForStage(source_))
        std::erase(assets, source_.file);
    sceneWatcher_.watch({source_.file}, readAt_);
    assetWatcher_.watch(assets, readAt_);
}

bool Workspace::save(const fs::path& file) {
    std::error_code ignored;
    if (fs::equivalent(file, source_.file, ignored) && hasFileChanged()) {
        hasConflict_ = true;
        return false;
    }
    editor_->save(file);
    source_ = {.file = file};
    isPreset_ = hasConflict_ = false;
    knownText_ = editor_->text();
    // What is being read, or could not be, is no longer what the file says.
    if (job_ || !error_.empty())
        startReading(From::File);
    watchFiles();
    return true;
}

void Workspace::keepEdits() {
    hasConflict_ = false;
    if (hasFileChanged())
        knownText_ = readFile(source_.file);
    editor_->markUnsaved();
}

void Workspace::takeFile() {
    hasConflict_ = false;
    startReading(From::FileOverEdits);
}

} // namespace isograd
