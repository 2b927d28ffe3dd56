#include "optimize/fit_checkpoint.h"

#include "io/fit_output.h"
#include "io/load.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "program/texels.h"

#include <fmt/core.h>

#include <regex>

namespace isograd {

namespace fs = std::filesystem;

FitCheckpoint::FitCheckpoint(const fs::path& output, std::string startHash, double seconds)
    : file_(fs::path(output).replace_extension(".checkpoint.toml")), startHash_(std::move(startHash)),
      seconds_(seconds) {}

void FitCheckpoint::resume(Program& program, Fitter& fitter, bool isWanted) {
    if (!fs::exists(file_))
        return;
    const std::string text = readTextFile(file_);
    const std::string line = text.substr(0, text.find('\n'));
    std::smatch header;
    if (!std::regex_match(line, header, std::regex(R"(# A fit after (\d{1,9}) steps from the start (\w+))")) ||
        header[2] != startHash_)
        throw InputError(file_.string() + ": it is no checkpoint of this start; delete it, or choose another output");
    if (!isWanted)
        throw InputError(fmt::format("{}: it holds {} steps of this fit; give --resume, or delete it", file_.string(),
                                     header.str(1)));

    const Scene reached = loadScene(program.context().compiler(), {file_});
    Scene& scene = program.edit();
    for (const Value& value : scene.fit->parameters) {
        const Value there = reached.find(value.path);
        if (value.field->kind != FieldKind::Tensor)
            scene.set(value, {reached.get(there).begin(), reached.get(there).end()});
        else if (there.field == &texelsField())
            scene.tensors[scene.tensorIndex(value)].give(
                tensorOf(readTexels(reached.images[static_cast<size_t>(reached.get(there)[0])], reached.tensors)),
                value.path);
        else if (const auto& given = reached.tensors[reached.tensorIndex(there)].given)
            scene.tensors[scene.tensorIndex(value)].give(*given, value.path);
    }
    program.refresh();
    fitter.skipTo(static_cast<uint32_t>(std::stoul(header.str(1))));
}

void FitCheckpoint::write(const Program& program, Fitter& fitter) {
    fitter.storeTensors();
    const std::string heading =
        fmt::format("# A fit after {} steps from the start {}\n", fitter.stepsTaken(), startHash_);
    removeTensorFiles(writeFitted(file_, program.scene(), program.scene(), heading));
    sinceWritten_.restart();
}

void FitCheckpoint::remove() {
    fs::remove(file_);
    removeTensorFiles({});
}

void FitCheckpoint::removeTensorFiles(const std::vector<fs::path>& kept) const {
    const std::string stem = file_.stem().string();
    const std::regex rest(R"(\.\w+\.[0-9a-f]{10}\.(npy|exr))");
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(file_).parent_path()))
        if (const std::string name = entry.path().filename().string();
            name.starts_with(stem) && std::regex_match(name.substr(stem.size()), rest) &&
            std::ranges::count(kept, fs::path(name)) == 0)
            fs::remove(entry.path());
}

} // namespace isograd
