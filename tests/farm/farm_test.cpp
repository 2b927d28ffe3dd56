// Parts, checkpoints and ranks, through the program as a job script would run it.

#include "farm/distributed_render.h"
#include "farm/emergency_writer.h"
#include "farm/scene_hash.h"
#include "io/load.h"
#include "io/overrides.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <atomic>
#include <bitset>
#include <random>

using namespace isograd;
using Catch::Contains;
using Words = std::vector<std::string>;
namespace fs = std::filesystem;

namespace {

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

const Words kRender = {"render", "ball.toml", "--size", "12x8"};
const Words kAnimated = {"--set",
                         "animation.tracks=[{path='objects.ball.position.x', keys={times=[0, 1], values=[0, 9]}}]"};

struct Farm {
    test::RunResult run(const Words& arguments) const {
        return test::runProgram(launcher + arguments, {folder.path()});
    }

    /// Returns what it printed on standard error.
    std::string succeed(const Words& arguments) const {
        const test::RunResult result = run(arguments);
        INFO(result.err);
        REQUIRE(result.status == 0);
        return result.err;
    }

    std::string refusal(const Words& arguments) const {
        const test::RunResult result = run(arguments);
        CHECK(result.status == 2);
        return result.err;
    }

    void renderPart(int first, int count, const std::string& file, const Words& more = {}) const {
        succeed(kRender +
                Words{"--samples-from", std::to_string(first), "--samples", std::to_string(count), "-o", file} + more);
    }

    /// Runs the program until `file` exists, and then sends it each of the signals. Returns its status.
    int signalWhenThereIs(const std::string& file, const std::string& signal, const Words& arguments) const {
        const std::string script = R"(file=$0 signal=$1; shift; "$@" &
            until [ -e "$file" ]; do kill -0 $! || exit 99; sleep 0.05; done; 
            for each in $signal; do kill -s $each $!; done; wait $!)";
        return test::runProgram(Words{"sh", "-c", script, file, signal} + launcher + arguments, {folder.path()}).status;
    }

    Image picture(const std::string& file) const { return readImage(folder / file).image; }

    /// What one plain run makes, with no program between.
    Image oneRun(uint32_t samples, const FrameOptions& options = {}) const {
        Scene scene = loadScene(test::context().compiler(), {file, {}, {{"render.size", "[12, 8]"}}});
        scene.render.samples = samples;
        return FrameRenderer(test::context(), std::move(scene), options).take().image;
    }

    test::TempFolder folder;
    fs::path file = folder.write("ball.toml", readFile(test::sourcePath("examples/cpp/ball.toml")));
    Words launcher = {test::buildPath("isograd")};
};

/// A float's rounding, over a few sums.
constexpr double kRounding = 1e-6;

} // namespace

TEST_CASE("sets of samples agree with sets of bits") {
    using Bits = std::bitset<48>;
    std::mt19937 random(1);
    const auto setOf = [](const Bits& bits) {
        SampleSet set;
        for (uint32_t i = 0; i < bits.size(); ++i)
            set = set.with(SampleSet({i, bits[i] ? 1U : 0U}));
        return set;
    };
    for (int round = 0; round < 300; ++round) {
        const Bits a(random() << (random() % 17));
        const Bits b(random() << (random() % 17));
        REQUIRE(setOf(a).count() == a.count());
        REQUIRE(setOf(a).with(setOf(b)).text() == setOf(a | b).text());
        REQUIRE(setOf(a).without(setOf(b)).text() == setOf(a & ~b).text());
        REQUIRE(SampleSet::parse(setOf(a).text()).value().text() == setOf(a).text());

        const auto pieces = static_cast<uint32_t>(1 + random() % 20);
        SampleSet all;
        for (uint32_t i = 0; i < pieces; ++i) {
            const SampleSet piece = setOf(a).piece(i, pieces);
            REQUIRE(piece.count() - a.count() / pieces <= 1);
            REQUIRE(all.sharedWith(piece).empty());
            all = all.with(piece);
        }
        REQUIRE(all.text() == setOf(a).text());
    }
    for (const char* bad : {"3", "5-2", "0-4,4-9", "8-9,0-1", "-1-4", "0-4294967295", "0-1,", "0-1 x"})
        CHECK_FALSE(SampleSet::parse(bad));
}

TEST_CASE("parts of version 1 open, and weigh each pixel by the samples that it kept") {
    // Never write these files again: they stand for those on users' disks. Each is of one grey, 1 and 4, and the
    // second's last pixel has lost 2 of its 3 samples.
    const PartialRender whole = mergePartialRenders(
        {test::sourcePath("tests/farm/version1-a.exr"), test::sourcePath("tests/farm/version1-b.exr")});
    CHECK(whole.samples.text() == "0-0,5-6,9-9");
    CHECK(whole.pixels.at(0, 0) == glm::vec4(3.25, 3.25, 3.25, 4));
    CHECK(whole.pixels.at(2, 1) == glm::vec4(2.5, 2.5, 2.5, 2));
    CHECK(whole.tone.exposure == -1.5F);
    CHECK(whole.tone.curve == ToneCurve::Filmic);

    const test::TempFolder folder;
    writePartialRender(folder / "again.exr", whole);
    CHECK(readPartialRender(folder / "again.exr").pixels == whole.pixels);
}

TEST_CASE_METHOD(Farm, "a later version's part, or a damaged one, is refused by name") {
    const auto [key, value, message] =
        GENERATE(table<std::string, std::string, std::string>({{"isograd.version", "2", "use a later release"},
                                                               {"isograd.samples", "", "isograd.samples"},
                                                               {"isograd.dropped", "6:1", "isograd.dropped"},
                                                               {"isograd.dropped", "0:4", "isograd.dropped"},
                                                               {"isograd.exposure", "nan", "isograd.exposure"},
                                                               {"isograd.tone", "sepia", "isograd.tone"}}));
    ImageFile part = readImage(test::sourcePath("tests/farm/version1-b.exr"));
    part.metadata[key] = value;
    writeImage(folder / "odd.exr", part.image, {.metadata = part.metadata});
    CHECK_THAT(refusal({"merge", "odd.exr", "-o", "out.exr"}), Contains("odd.exr") && Contains(message));
}

TEST_CASE_METHOD(Farm, "the scene's hash follows what the samples depend on, and nothing else") {
    const auto hashWith = [&](const Words& overrides, const std::string& subfolder = ".") {
        SceneSource source{folder.write(subfolder + "/ball.toml", readFile(file) + "# " + subfolder + "\n")};
        for (const std::string& text : overrides)
            source.overrides.push_back(parseOverride(text));
        return hashScene(loadScene(test::context().compiler(), source));
    };
    const std::string plain = hashWith({});
    CHECK(hashWith({"render.samples=7", "render.exposure=2", "objects.ball.scale=1"}, "moved") == plain);
    for (const char* change : {"render.seed=1", "render.bounces=2", "render.size=[64, 65]", "camera.fov=44",
                               "objects.ball.shape.radius=0.5000001", "objects.ball.position.z=1",
                               "objects.ball.material.emission=1", "environment.color=2", "lights.a.type=SunLight"})
        CHECK(hashWith({change}) != plain);

    const Words usesFiles = {"modules=['own.slang']", "environment={type='ImageSky', file='sky.pfm'}"};
    const auto hashWithFiles = [&](const std::string& subfolder, const std::string& imported, float sky) {
        folder.write(subfolder + "/own.slang", "import helper;");
        folder.write(subfolder + "/helper.slang", imported);
        writeImage(folder / subfolder / "sky.pfm", Image(2, 1, glm::vec4(sky)));
        return hashWith(usesFiles, subfolder);
    };
    const std::string first = hashWithFiles("a", "static const float k = 1;", 1);
    CHECK(hashWithFiles("b", "static const float k = 1;", 1) == first);
    CHECK(hashWithFiles("b", "static const float k = 1;", 2) != first);
    CHECK(hashWithFiles("b", "static const float k = 2;", 1) != first);
}

TEST_CASE_METHOD(Farm, "merged parts are the picture of one run") {
    const Words tone = {"--set", "render.tone=filmic", "--set", "render.exposure=-1"};
    renderPart(0, 3, "a.exr", tone);
    renderPart(3, 1030, "b.exr");
    renderPart(1033, 7, "c.exr");
    CHECK_THAT(succeed({"merge", "a.exr", "c.exr", "-o", "ac.exr"}), Contains("no part holds samples 3-1032"));
    succeed({"merge", "ac.exr", "b.exr", "-o", "all.exr"});
    const Image expected = oneRun(1040);
    CHECK(rmse(picture("all.exr"), expected) < kRounding);
    CHECK(rmse(picture("b.exr"), expected) > 100 * kRounding);

    succeed({"merge", "all.exr", "-o", "all.png"});
    writeImage(folder / "expected.png", toneMapped(picture("all.exr"), {-1, ToneCurve::Filmic}));
    CHECK(picture("all.png") == picture("expected.png"));

    renderPart(2000, 1, "other.exr", {"--seed", "1"});
    writeImage(folder / "plain.exr", expected);
    const auto old = folder.write("out.exr", "old");
    CHECK_THAT(refusal({"merge", "b.exr", "c.exr", "ac.exr", "-o", old}),
               Contains("c.exr and ac.exr overlap: both hold samples 1033-1039"));
    CHECK_THAT(refusal({"merge", "a.exr", "other.exr", "-o", old}), Contains("of different scenes"));
    CHECK_THAT(refusal({"merge", "a.exr", "plain.exr", "-o", old}), Contains("plain.exr: does not say"));
    CHECK(readFile(old) == "old");
}

TEST_CASE_METHOD(Farm, "what cannot be a part is refused") {
    const auto [arguments, message] =
        GENERATE(table<Words, std::string>({{{"--samples-from", "0", "-o", "a.png"}, "only an .exr"},
                                            {{"--samples-from", "-1"}, "--samples-from: expected"},
                                            {{"--samples-from", "1073741823", "--samples", "2"}, "the last sample is"},
                                            {{"--samples-from", "0", "--denoise"}, "leave --denoise out"},
                                            {{"--resume", "--compare", "camera.fov=30,40"}, "--no-compare"}}));
    CHECK_THAT(refusal(kRender + arguments), Contains(message));
}

TEST_CASE_METHOD(Farm, "a render that was killed resumes to the picture of one run") {
    const std::string checkpoint = "out.pfm.checkpoint.exr";
    const Words command = kRender + Words{"-o", "out.pfm", "--checkpoint", "0"};
    REQUIRE(signalWhenThereIs(checkpoint, "KILL", command + Words{"--samples", "1000000000"}) == 128 + 9);
    const uint32_t samples = readPartialRender(folder / checkpoint).samples.count() + 50;
    const Words resume = command + Words{"--resume", "--samples", std::to_string(samples)};

    const std::string saved = readFile(folder / checkpoint);
    CHECK_THAT(refusal(resume + Words{"--seed", "1"}), Contains("is of a different scene"));
    CHECK_THAT(succeed(kRender + Words{"-o", "out.pfm", "--samples", "1"}), Contains("--resume would go on"));
    REQUIRE(readFile(folder / checkpoint) == saved);

    CHECK_THAT(succeed(resume), Contains("Resuming"));
    CHECK(rmse(picture("out.pfm"), oneRun(samples)) < kRounding);
    CHECK_FALSE(fs::exists(folder / checkpoint));
}

TEST_CASE_METHOD(Farm, "a render that is told to end saves its picture and its checkpoint") {
    const Words command = kRender + Words{"-o", "out.exr", "--checkpoint", "0", "--samples", "1000000000"};
    REQUIRE(signalWhenThereIs("out.exr.checkpoint.exr", "TERM INT TERM", command) == 0);
    CHECK(readPartialRender(folder / "out.exr.checkpoint.exr").pixels == readPartialRender(folder / "out.exr").pixels);
}

TEST_CASE_METHOD(Farm, "resuming takes the samples that a finished EXR has") {
    succeed(kRender + Words{"-o", "out.exr", "--samples", "10", "--resume"});
    // A mark shows that they are not rendered again.
    PartialRender marked = readPartialRender(folder / "out.exr");
    marked.pixels.at(0, 0).r = 5;
    writePartialRender(folder / "out.exr", marked);
    succeed(kRender + Words{"-o", "out.exr", "--samples", "40", "--resume"});
    Image expected = oneRun(40);
    expected.at(0, 0).r = 2;
    CHECK(rmse(picture("out.exr"), expected) < kRounding);
}

TEST_CASE_METHOD(Farm, "resuming a sequence renders the frames that are missing, damaged or of another scene") {
    const std::string type = GENERATE(".png", ".exr");
    const Words command = kRender + kAnimated + Words{"-o", "#" + type, "--frames=5", "--samples", "2", "--json"};
    succeed(command);
    Words whole;
    for (const char* frame : {"0", "1", "2", "3", "4"})
        whole.push_back(readFile(folder / (frame + type)));
    fs::remove(folder / ("0" + type));
    folder.write("1" + type, "");
    folder.write("2" + type, whole[2].substr(0, whole[2].size() - 30));
    folder.write("3" + type, whole[0]);
    CHECK(nlohmann::json::parse(run(command + Words{"--resume"}).out).at("files") ==
          Words{"0" + type, "1" + type, "2" + type, "3" + type});
    for (size_t frame = 0; frame < whole.size(); ++frame)
        CHECK(readFile(folder / (std::to_string(frame) + type)) == whole[frame]);
}

TEST_CASE_METHOD(Farm, "no render replaces one of the same scene that has more samples") {
    const std::string name = GENERATE("a.exr", "a.png", "a.pfm");
    const Words command = kRender + Words{"-o", name, "--samples"};
    succeed(command + Words{"512"});
    const std::string best = readFile(folder / name);
    CHECK_THAT(succeed(command + Words{"64", "--resume"}), Contains("Kept " + name));
    CHECK_THAT(refusal(command + Words{"64"}), Contains("has 512 samples") && Contains("delete it"));
    CHECK_THAT(succeed(command + Words{"1024", "--time-limit", "0"}), Contains("Kept " + name));
    CHECK(readFile(folder / name) == best);
    succeed(command + Words{"1", "--seed", "1"});
    CHECK(readFile(folder / name) != best);
}

TEST_CASE_METHOD(Farm, "a forgotten --resume leaves the checkpoint, and --resume takes the most samples") {
    const std::string checkpoint = "a.exr.checkpoint.exr";
    const Words command = kRender + Words{"-o", "a.exr", "--checkpoint", "0", "--samples"};
    renderPart(0, 100, checkpoint);
    succeed(command + Words{"50"});
    CHECK(readPartialRender(folder / checkpoint).samples.count() == 100);
    renderPart(0, 200, "a.exr", {"--checkpoint", "1000"});
    CHECK_THAT(succeed(command + Words{"210", "--resume"}), Contains("Resuming from a.exr, which has 200"));
    CHECK_FALSE(fs::exists(folder / checkpoint));
}

TEST_CASE_METHOD(Farm, "merge replaces neither a part nor a better picture") {
    renderPart(0, 1, "a.exr");
    renderPart(1, 1, "b.exr");
    CHECK_THAT(refusal({"merge", "a.exr", "b.exr", "-o", "./a.exr"}), Contains("would replace the input a.exr"));
    succeed({"merge", "a.exr", "b.exr", "-o", "all.png"});
    CHECK_THAT(refusal({"merge", "a.exr", "-o", "all.png"}), Contains("has 2 samples"));
}

TEST_CASE_METHOD(Farm, "an override of an animated number is refused, and one beside it is not") {
    CHECK_THAT(refusal(kRender + kAnimated + Words{"--set", "objects.ball.position.x=5"}), Contains("is animated"));
    CHECK_THAT(refusal(kRender + kAnimated + Words{"--set", "objects.ball.position=[5, 0, 0]"}),
               Contains("is animated"));
    succeed(kRender + kAnimated + Words{"--set", "objects.ball.position.y=1", "--samples", "1"});
}

TEST_CASE_METHOD(Farm, "a scene and a part of the first release go on") {
    // Never write these two again: they stand for those on users' disks.
    const fs::path scene = test::sourcePath("tests/farm/format1.toml");
    const fs::path part = test::sourcePath("tests/farm/format1-part.exr");
    succeed({"merge", part, "-o", "copy.exr"});
    CHECK(readPartialRender(folder / "copy.exr").samples.text() == "0-1023");
    succeed({"render", scene, "-o", "again.exr"});
    CHECK(rmse(picture("again.exr"), readImage(part).image) < 0.01);
}

TEST_CASE("a rescue writes what it holds once it is wanted, unless the file has more") {
    const test::TempFolder folder;
    const auto samplesAfter = [&](uint32_t held, bool isWanted) {
        {
            std::atomic<bool> flag = false;
            EmergencyWriter emergency(folder / "a.png", [&] { return flag.load(); });
            emergency.hold({"scene", SampleSet({0, held}), {}, Image(2, 2)});
            flag = isWanted;
        }
        return RenderMetadata::read(folder / "a.png").value_or(RenderMetadata()).samples.count();
    };
    CHECK(samplesAfter(5, false) == 0);
    CHECK(samplesAfter(5, true) == 5);
    CHECK(samplesAfter(4, true) == 5);
}

TEST_CASE("a rank takes a GPU that CUDA_VISIBLE_DEVICES gives it") {
    const auto turnsWith = [](const std::string& visible) {
        std::vector<DeviceInfo> devices = {
            {.index = 0, .kind = "discrete GPU", .cudaUuid = "GPU-cc", .pciAddress = "0000:af:00.0"},
            {.index = 1, .kind = "discrete GPU", .cudaUuid = "GPU-aa", .pciAddress = "0000:18:00.0"},
            {.index = 2, .kind = "discrete GPU", .cudaUuid = "GPU-bb", .pciAddress = "0000:3b:00.0"}};
        withholdOthers(devices, visible);
        CHECK(std::to_string(chooseDevice(devices, "").index) == deviceForTurn(devices, 0));
        return deviceForTurn(devices, 0) + deviceForTurn(devices, 1) + deviceForTurn(devices, 2);
    };
    CHECK(turnsWith("") == "012");
    CHECK(turnsWith("0") == "111");
    CHECK(turnsWith("1,2") == "020");
    CHECK(turnsWith("GPU-b") == "222");
    CHECK_THROWS_WITH(turnsWith("3"), Contains("CUDA_VISIBLE_DEVICES"));
}

TEST_CASE_METHOD(Farm, "of Slurm's tasks with no MPI between them, only the first writes") {
    launcher = Words{"SLURM_STEP_NUM_TASKS=2", "SLURM_PROCID=1"} + launcher;
    const test::RunResult result = run(kRender);
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("--mpi=pmix") && Contains("--no-mpi"));
    CHECK_FALSE(fs::exists(folder / "ball.png"));
    launcher[1] = "SLURM_PROCID=0";
    succeed(kRender + Words{"--samples", "1"});
}

TEST_CASE("the ranks of a machine take turns at its best devices") {
    const std::vector<DeviceInfo> devices = {{.index = 0, .kind = "integrated GPU"},
                                             {.index = 1, .kind = "discrete GPU"},
                                             {.index = 2, .kind = "discrete GPU", .whyUnusable = "too old"},
                                             {.index = 3, .kind = "discrete GPU"},
                                             {.index = 4, .kind = "software", .isSoftware = true}};
    CHECK(Words{deviceForTurn(devices, 0), deviceForTurn(devices, 1), deviceForTurn(devices, 2)} ==
          Words{"1", "3", "1"});
}

TEST_CASE_METHOD(Farm, "a launcher with no library to load is an error, unless MPI is turned off") {
    folder.write("libmpi.so.40", "not a library");
    launcher = Words{"OMPI_COMM_WORLD_SIZE=2", "LD_LIBRARY_PATH=" + folder.path().string()} + launcher;
    const test::RunResult result = run(kRender);
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("cannot load libmpi.so.40") && Contains("--no-mpi"));
    succeed(kRender + Words{"--no-mpi"});
}

namespace {

struct Cluster : Farm {
    Cluster() {
        launcher = Words{"mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "btl", "self,vader", "-n", "2"} +
                   launcher;
    }
};

} // namespace

TEST_CASE_METHOD(Cluster, "two ranks share the samples of a picture", "[.mpi]") {
    const uint32_t samples = GENERATE(1, 101);
    const test::RunResult result =
        run(kRender + Words{"-o", "out.exr", "--samples", std::to_string(samples), "--checkpoint", "0", "--json"});
    INFO(result.err);
    REQUIRE(result.status == 0);
    CHECK(nlohmann::json::parse(result.out).at("devices").size() == 2);
    CHECK(nlohmann::json::parse(result.out).at("samples") == samples);
    CHECK(rmse(picture("out.exr"), oneRun(samples)) < kRounding);
    CHECK_FALSE(fs::exists(folder / "out.exr.checkpoint.exr"));
}

TEST_CASE_METHOD(Cluster, "two ranks fill the gaps of a checkpoint, and denoise the whole", "[.mpi]") {
    renderPart(5, 4, "out.exr.checkpoint.exr");
    CHECK_THAT(succeed(kRender + Words{"-o", "out.exr", "--samples", "16", "--resume", "--denoise"}),
               Contains("which has 4 samples"));
    CHECK(rmse(picture("out.exr"), oneRun(16, {.denoise = DenoiseMethod::Builtin})) < 10 * kRounding);
}

TEST_CASE_METHOD(Cluster, "two ranks share the frames of an animation", "[.mpi]") {
    const test::RunResult result = run(kRender + kAnimated + Words{"-o", "shared#.exr", "--frames=3", "--json"});
    REQUIRE(result.status == 0);
    CHECK(nlohmann::json::parse(result.out).at("files") == Words{"shared0.exr", "shared1.exr", "shared2.exr"});
    REQUIRE(test::runIsograd(kRender + kAnimated + Words{"-o", "#.exr", "--frames=3"}, {folder.path()}).status == 0);
    for (const std::string frame : {"0.exr", "1.exr", "2.exr"})
        CHECK(picture("shared" + frame) == picture(frame));
}

TEST_CASE_METHOD(Cluster, "Ctrl-C through the launcher keeps the picture so far", "[.mpi]") {
    signalWhenThereIs("out.exr.checkpoint.exr", "INT",
                      kRender + Words{"-o", "out.exr", "--checkpoint", "1", "--samples", "1000000000"});
    CHECK(readPartialRender(folder / "out.exr.checkpoint.exr").pixels == readPartialRender(folder / "out.exr").pixels);
}

TEST_CASE_METHOD(Farm, "a rank that MPI starts as a singleton writes nothing", "[.mpi]") {
    launcher = Words{"OMPI_COMM_WORLD_SIZE=2"} + launcher;
    const test::RunResult result = run(kRender);
    CHECK(result.status == 3);
    CHECK_THAT(result.err, Contains("one of 2 processes"));
    CHECK_FALSE(fs::exists(folder / "ball.png"));
}

TEST_CASE_METHOD(Cluster, "an error on one rank ends them all", "[.mpi]") {
    CHECK_THAT(refusal(kRender + Words{"-o", "absent/out.exr"}), Contains("folder does not exist"));
    launcher.at(launcher.size() - 2) = "1";
    CHECK_THAT(refusal(kRender + Words{":", "-n", "1", launcher.back()} + kRender + Words{"--seed", "1"}),
               Contains("ranks 0 and 1 have different scenes"));
}
