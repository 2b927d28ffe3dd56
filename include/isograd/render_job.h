#pragma once

// Rendering to files, as `isograd render` does: sequences, comparisons, checkpoints and farms. See docs/farms.md.

#include "isograd/engine.h"
#include "isograd/monitor.h"
#include "isograd/rendering.h"
#include "isograd/scene_source.h"

namespace isograd {

class Communicator;

/// The MPI processes that share a job.
class Ranks {
public:
    /// This process alone.
    Ranks();

    /// All that an MPI launcher has started together with this one. Only then is MPI loaded and initialised, and it is
    /// finalised with the last copy. Call it at most once.
    static Ranks ofLauncher();

    int rank() const;
    int size() const;

    /// For `EngineOptions::device`, so that the ranks of one machine take its devices in turn. All ranks must call it.
    std::string chooseDevice() const;

private:
    friend class RenderJob;

    std::shared_ptr<const Communicator> communicator_;
};

/// Each is the option of `isograd render` with that name. A size, samples and a seed are overrides of the source.
struct RenderJobOptions {
    /// PNG, JPEG, EXR or PFM. A run of '#' stands for a frame's number. A GIF, MP4, MOV or WebM file gets the
    /// frames as a movie.
    std::filesystem::path output;
    std::optional<Aov> aov = {};
    std::optional<DenoiseMethod> denoise = {};
    /// "PATH=A,B,C": a labelled strip for each value.
    std::optional<std::string> compare = {};
    /// Leaves the scene's own `[compare]` out.
    bool ignoresCompare = false;
    /// One moment of the animation, in seconds; or its frames, as "all", a count or "FIRST-LAST".
    std::optional<double> time = {};
    std::optional<std::string> frames = {};
    /// Seconds after which each picture is written as it is.
    std::optional<double> timeLimit = {};
    /// The first sample of a part for `mergeRenders`.
    std::optional<int> samplesFrom = {};
    double checkpointSeconds = 60;
    /// Goes on from the checkpoint, and skips the frames that are finished.
    bool resumes = false;
    /// Renders each picture this often, to time it.
    int repeat = 1;
};

/// Of all ranks together.
struct RenderJobResult {
    std::vector<std::filesystem::path> files;
    /// One for each rank.
    std::vector<std::string> devices;
    std::array<int, 2> size = {};
    /// In the last picture.
    std::uint32_t samples = 0;
    /// The seconds are the median over this rank's pictures.
    RenderStatistics statistics;
};

/// No job writes over one of its scene's files, or over a render of the same scene that has more samples.
///
///     isograd::RenderJob job(engine, {"ball.toml"}, {.output = "frames/####.png", .frames = "all"});
///     job.run();
class RenderJob {
public:
    /// Checks the options, loads the scene and compiles.
    RenderJob(const Engine& engine, const SceneSource& source, const RenderJobOptions& options, const Ranks& ranks = {},
              const Monitor& monitor = {});
    RenderJob(RenderJob&&) noexcept;
    RenderJob& operator=(RenderJob&&) noexcept;
    ~RenderJob();

    /// If it is stopped, the samples so far are kept: in the picture, or for a sequence in a checkpoint.
    RenderJobResult run(const Monitor& monitor = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

struct MergeResult {
    std::array<int, 2> size = {};
    std::uint32_t samples = 0;
    /// The samples that the parts hold, and those before the last that none does, as in "0-63,128-191".
    std::string ranges;
    std::string missing;
    std::string sceneHash;
};

/// Writes what one render of all the parts' samples would have made. An EXR can be merged again.
MergeResult mergeRenders(const std::vector<std::filesystem::path>& parts, const std::filesystem::path& output);

} // namespace isograd
