#pragma once

#include "base/stopwatch.h"
#include "live/editor.h"
#include "live/job.h"
#include "live/watcher.h"
#include "program/program.h"
#include "render/shader_runner.h"

namespace isograd {

/// The scene or the shader that is open, kept in step with its files. Reading happens in the background; until it has
/// succeeded, the last good state stays.
class Workspace {
public:
    /// A preset is never saved over. `entryPoint` is for a shader that has several.
    Workspace(Context& context, SceneSource source, bool isPreset = false, std::string entryPoint = {});

    /// Looks for changed files and finished work, and tells whether it found any. Call it many times a second.
    bool poll();

    /// Both are null until the first reading succeeds, and then one of them is not.
    const std::shared_ptr<Editor>& editor() const { return editor_; }
    ShaderRunner* shader() const { return shader_.get(); }
    /// Rises each time that files have been read with success.
    uint64_t generation() const { return generation_; }
    /// Rises when kernels and images must be made anew. It does not wait for the reading: most saves of a module leave
    /// its fields as they were, and the kernels can then be compiled meanwhile.
    uint64_t assetGeneration() const { return assetGeneration_; }

    /// A file is being saved, and is about to be read.
    bool isChanging() const { return sceneWatcher_.isChanging() || assetWatcher_.isChanging(); }
    bool isReading() const { return job_.has_value(); }
    /// Since the change that the last reading is for.
    double secondsSinceChange() const { return sinceChange_.seconds(); }
    /// Why the last reading failed; empty if it did not.
    const std::string& error() const { return error_; }

    const std::filesystem::path& file() const { return source_.file; }
    bool isPreset() const { return isPreset_; }
    /// The scene is the default stage around a module or a type.
    bool isStage() const;
    bool hasUnsavedEdits() const { return editor_ && editor_->hasUnsavedEdits(); }
    /// Saves, unless that would overwrite changes that others have made to the scene's file. Those raise a conflict.
    bool save(const std::filesystem::path& file);

    /// The scene's file has changed under unsaved edits. Neither version is given up until one of the next two is
    /// called.
    bool hasConflict() const { return hasConflict_; }
    void keepEdits();
    /// The edits can still be had back with an undo.
    void takeFile();

private:
    struct Reading {
        std::optional<Scene> scene;
        std::unique_ptr<ShaderRunner> shader;
        /// Keeps the kernel that arranged the default stage ready.
        std::unique_ptr<Program> stage;
    };

    enum class From { Editor, File, FileOverEdits };

    void startReading(From from);
    void finishReading();
    void accept(Reading reading);
    bool hasFileChanged() const;
    void watchFiles();

    Context& context_;
    SceneSource source_;
    bool isPreset_;
    std::string entryPoint_;

    std::shared_ptr<Editor> editor_;
    std::unique_ptr<ShaderRunner> shader_;
    std::unique_ptr<Program> stage_;
    uint64_t generation_ = 0;
    uint64_t assetGeneration_ = 0;
    std::string error_;
    bool hasConflict_ = false;
    /// What the scene's file held when it was last read or saved, or when the user chose to keep the edits.
    std::string knownText_;

    Watcher sceneWatcher_;
    Watcher assetWatcher_;
    uint64_t watchedRevision_ = 0;
    std::filesystem::file_time_type readAt_;
    Stopwatch sinceChange_;
    Stopwatch sincePoll_;
    From from_ = From::File;
    std::optional<Job<Reading>> job_;
};

} // namespace isograd
