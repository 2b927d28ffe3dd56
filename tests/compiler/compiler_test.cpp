#include "isograd/error.h"
#include "platform/files.h"
#include "support/support.h"

#include <catch2/catch.hpp>

#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <future>
#include <iterator>
#include <set>

using namespace isograd;
using Catch::Contains;
using Catch::StartsWith;

namespace {

constexpr const char* kKernel = R"(import helper;
RWStructuredBuffer<float> result;
[shader("compute")] [numthreads(8, 4, 1)]
void run() { result[0] = value(); }
)";

/// A kernel, the module that it imports, and a cache of their own.
struct Project {
    test::TempFolder folder;
    std::filesystem::path helper = folder.write("work/helper.slang", "float value() { return 1; }");
    CompileRequest request = {.file = folder.write("work/kernel.slang", kKernel)};
    CompilerOptions options = {.cache = folder / "cache"};
};

std::set<pid_t> children() {
    std::ifstream list("/proc/thread-self/children");
    return {std::istream_iterator<pid_t>(list), {}};
}

} // namespace

TEST_CASE_METHOD(Project, "the cache follows the content of every file, and not its place") {
    Compiler compiler(options);
    const CompiledKernel first = compiler.compile(request);
    CHECK(first.groupSize == std::array<uint32_t, 3>{8, 4, 1});
    CHECK_THAT(first.files, Contains(std::vector{helper, request.file}));

    std::filesystem::copy(folder / "work", folder / "copy");
    Compiler warm(options);
    const CompiledKernel copied = warm.compile({.file = folder / "copy/kernel.slang"});
    CHECK(copied.spirv == first.spirv);
    CHECK_THAT(copied.files, Catch::VectorContains(folder / "copy/helper.slang"));
    CHECK(warm.compilations() == 0);

    writeFile(helper, "float value() { return 2; }");
    CHECK(compiler.compile(request).spirv != first.spirv);
    CHECK(compiler.compilations() == 2);
}

TEST_CASE_METHOD(Project, "a change to the library reaches a compiler that has it loaded") {
    options.library = folder.write("library/isograd.slang", "float value() { return 1; }").parent_path();
    Compiler compiler(options);
    // The first job leaves the library in binary form, and the second finds it loaded.
    writeFile(helper, "__exported import isograd;");
    const CompiledKernel first = compiler.compile(request);
    writeFile(helper, "__exported import isograd; // Again.");
    CHECK(compiler.compile(request).spirv == first.spirv);

    folder.write("library/isograd.slang", "float value() { return missing; }");
    CHECK_THROWS_WITH(compiler.compile(request), Contains("isograd.slang:1:"));
    folder.write("library/isograd.slang", "float value() { return 2; }");
    CHECK(compiler.compile(request).spirv != first.spirv);
}

TEST_CASE_METHOD(Project, "a worker that the system has killed is replaced") {
    const std::set<pid_t> others = children();
    Compiler compiler(options);
    const CompiledKernel first = compiler.compile(request);
    std::vector<pid_t> workers;
    std::ranges::set_difference(children(), others, std::back_inserter(workers));
    REQUIRE(workers.size() == 1);
    kill(workers[0], SIGKILL);
    siginfo_t ending{};
    waitid(P_PID, workers[0], &ending, WEXITED | WNOWAIT);

    writeFile(helper, "float value() { return 2; }");
    CHECK(compiler.compile(request).spirv != first.spirv);
}

TEST_CASE_METHOD(Project, "a damaged or unwritable cache does no harm") {
    Compiler compiler(options);
    const CompiledKernel first = compiler.compile(request);
    for (const auto& entry : std::filesystem::directory_iterator(folder / "cache/slang"))
        std::filesystem::resize_file(entry, entry.file_size() / 2);
    CHECK(compiler.compile(request).spirv == first.spirv);
    CHECK(compiler.compilations() == 2);

    CHECK(Compiler({.cache = helper / "cache"}).compile(request).spirv == first.spirv);
}

TEST_CASE_METHOD(Project, "threads and compilers share a cache") {
    Compiler shared(options);
    Compiler other(options);
    auto a = std::async(std::launch::async, [&] { return shared.compile(request); });
    auto b = std::async(std::launch::async, [&] { return shared.compile(request); });
    const CompiledKernel kernel = other.compile(request);
    CHECK(a.get().spirv == kernel.spirv);
    CHECK(b.get().spirv == kernel.spirv);
}

TEST_CASE_METHOD(Project, "generated modules of one name do not mix") {
    request.generated["helper"] = "float value() { return 3; }";
    const CompiledKernel three = test::context().compiler().compile(request);
    request.generated["helper"] = "float value() { return 4; }";
    CHECK(test::context().compiler().compile(request).spirv != three.spirv);
}

TEST_CASE_METHOD(Project, "a kernel compiles to other languages") {
    const auto [target, mark] = GENERATE(table<Target, std::string>({{Target::Hlsl, "numthreads(8, 4, 1)"},
                                                                     {Target::Glsl, "local_size_x = 8"},
                                                                     {Target::Metal, "[[kernel]]"},
                                                                     {Target::Wgsl, "@workgroup_size(8, 4, 1)"}}));
    request.target = target;
    CHECK_THAT(test::context().compiler().compile(request).text, Contains(mark));
}

TEST_CASE_METHOD(Project, "an error names the user's file and line") {
    Compiler& compiler = test::context().compiler();
    writeFile(helper, "// One.\nfloat value() { return missing; }");
    CHECK_THROWS_WITH(compiler.compile(request), StartsWith(helper.string() + ":2:") && Contains("missing"));
    writeFile(helper, std::string("\xFF\xFE/\0/\0", 6));
    CHECK_THROWS_WITH(compiler.compile(request), Contains("helper.slang: is saved as UTF-16"));
    std::filesystem::remove(helper);
    CHECK_THROWS_WITH(compiler.compile(request), StartsWith(request.file.string() + ":1:") && Contains("helper"));
    CHECK_THROWS_WITH(compiler.compile({.file = helper}), Contains("helper.slang: cannot be read"));
    CHECK_THROWS_WITH(compiler.compile({.file = folder.write("empty.slang", "")}), Contains("has no entry point"));
}

TEST_CASE_METHOD(Project, "a file that ends too soon is blamed on its last line of text") {
    const std::string ending = GENERATE("", "\n", "\r\n\r\n");
    writeFile(helper, "float value() {\n    return 1;" + ending);
    CHECK_THROWS_WITH(test::context().compiler().compile(request),
                      StartsWith(helper.string() + ":2:") && Contains("end of file") && Contains("return 1;"));
}

TEST_CASE_METHOD(Project, "entry points are chosen by name") {
    Compiler& compiler = test::context().compiler();
    writeFile(request.file, std::string(kKernel) + "[shader(\"compute\")] [numthreads(2, 1, 1)] void other() {}");
    CHECK_THROWS_WITH(compiler.compile(request), Contains("choose one of: run, other"));
    CHECK_THROWS_WITH(compiler.compile(request, {"otter"}), Contains("did you mean 'other'?"));
    const std::vector<CompiledKernel> both = compiler.compile(request, {"other", "run"});
    CHECK(both.at(0).groupSize[0] == 2);
    CHECK(both.at(1).groupSize[0] == 8);
}

TEST_CASE_METHOD(Project, "a crash of Slang is an error, and the next job works") {
    Compiler& compiler = test::context().compiler();
    const auto secondOrder = folder.write("work/crash.slang", R"(
        RWStructuredBuffer<float> result;
        [Differentiable] float cube(float x) { return x * x * x; }
        [Differentiable] float slope(float x) { var pair = diffPair(x); bwd_diff(cube)(pair, 1); return pair.d; }
        [shader("compute")] [numthreads(1, 1, 1)]
        void run() { var pair = diffPair(result[0]); bwd_diff(slope)(pair, 1); result[0] = pair.d; })");
    CHECK_THROWS_WITH(compiler.compile({.file = secondOrder}), Contains("crash.slang:4: the Slang compiler crashed"));
    CHECK_FALSE(compiler.compile(request).spirv.empty());
}

TEST_CASE_METHOD(Project, "a compilation ends at the time limit") {
    options.timeLimitSeconds = 0;
    CHECK_THROWS_WITH(Compiler(options).compile(request), Contains("did not finish"));
}
