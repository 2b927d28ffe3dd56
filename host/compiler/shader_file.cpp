#include "compiler/shader_file.h"

#include "base/text.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace isograd {
namespace {

using ExportJson = nlohmann::ordered_json;

/// The site's button writes a shader, its API wraps that in an object, and its bulk export in a list.
ExportJson& passesOfExport(ExportJson& root) {
    ExportJson* shader = &root;
    for (const char* wrapper : {"Shader", "shaders"})
        shader = shader->contains(wrapper) ? &shader->at(wrapper) : shader;
    if (shader->is_array() && shader->size() != 1)
        throw InputError(fmt::format("it holds {} shaders; export one at a time", shader->size()));
    shader = shader->is_array() ? &shader->front() : shader;
    if (!shader->contains("renderpass"))
        throw InputError("it is no export of Shadertoy's, which has a 'renderpass'");
    return shader->at("renderpass");
}

ShaderChannel channelOfExport(const ExportJson& input) {
    using Source = ShaderChannel::Source;
    static const std::map<std::string, Source> kSources = {
        {"keyboard", Source::Keyboard}, {"buffer", Source::Pass}, {"music", Source::Sound}, {"mic", Source::Sound},
        {"musicstream", Source::Sound}, {"video", Source::Video}, {"webcam", Source::Video}};
    const std::string type = input.value("type", input.value("ctype", ""));
    const auto source = kSources.find(type);
    // A cube map that a pass paints has this for its picture.
    const bool isPainted = input.value("filepath", input.value("src", "")).starts_with("/media/previz/");
    const ExportJson sampler = input.value("sampler", ExportJson::object());
    const auto says = [&](const char* key, const char* value) {
        return sampler.contains(key) && (sampler[key] == value || sampler[key].dump() == value);
    };
    return {.source = source != kSources.end() ? source->second : (isPainted ? Source::Pass : Source::Picture),
            .isClamped = says("wrap", "clamp"),
            .isNearest = says("filter", "nearest"),
            .isMipped = !says("filter", "nearest") && !says("filter", "linear"),
            .isFlipped = !says("vflip", "false"),
            .isSrgb = says("srgb", "true"),
            .isVolume = type == "volume"};
}

} // namespace

bool isShaderFile(const std::filesystem::path& file) {
    const std::string extension = lowercaseExtension(file);
    return extension == ".glsl" || extension == ".frag" || extension == ".json";
}

ModuleName ModuleName::of(const std::filesystem::path& name) {
    const std::string& text = name.native();
    const size_t mark = text.rfind('#');
    if (mark == std::string::npos || !isShaderFile(text.substr(0, mark)) ||
        text.find_first_of("/.", mark) != std::string::npos)
        return {name};
    return {text.substr(0, mark), text.substr(mark + 1)};
}

std::string ShaderChannel::liveSource() const {
    return source == Source::Pass    ? "another pass"
           : source == Source::Sound ? "sound"
           : source == Source::Video ? "a video"
                                     : "";
}

std::string edited(std::string_view text, std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.offset, edit.length); });
    std::string result;
    size_t done = 0;
    for (const TextEdit& edit : edits) {
        result.append(text.substr(done, edit.offset - done)).append(edit.text);
        done = edit.offset + edit.length;
    }
    return result.append(text.substr(done));
}

ShaderFile::ShaderFile(std::filesystem::path file) : file_(std::move(file)) {
    std::error_code unknown; // Reading it tells why.
    if (const uintmax_t size = std::filesystem::file_size(file_, unknown); !unknown && size > kMaxBytes)
        throw InputError(fmt::format("{}: a shader may have at most {} MiB", file_.string(), kMaxBytes >> 20));
    if (trim(readTextFile(file_)).empty())
        throw InputError(file_.string() + ": the file is empty");
    bytes_ = readFile(file_);
    try {
        if (isExport())
            readExport();
        else
            passes_.push_back({.code = bytes_});
    } catch (const ExportJson::exception& error) {
        throw InputError(fmt::format("{}: it is no export of Shadertoy's: {:.200}", file_.string(), error.what()));
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", file_.string(), error.what()));
    }
}

bool ShaderFile::isExport() const {
    return lowercaseExtension(file_) == ".json";
}

void ShaderFile::readExport() {
    using Kind = ShaderPass::Kind;
    ExportJson root = ExportJson::parse(bytes_);
    size_t start = 0;
    for (const ExportJson& given : passesOfExport(root)) {
        const std::string type = given.value("type", "image");
        ShaderPass& pass = passes_.emplace_back();
        pass.kind = type == "image"    ? Kind::Image
                    : type == "common" ? Kind::Common
                    : type == "sound"  ? Kind::Sound
                                       : Kind::Buffer;
        pass.name = given.value("name", "").empty() ? type : given.value("name", "");
        pass.code = given.at("code").get<std::string>();
        pass.start = std::exchange(start, start + pass.code.size());
        for (const ExportJson& input : given.value("inputs", ExportJson::array()))
            pass.channels[fmt::format("iChannel{}", input.at("channel").get<int>())] = channelOfExport(input);
    }
}

const ShaderPass* ShaderFile::find(ShaderPass::Kind kind) const {
    const auto found = std::ranges::find(passes_, kind, &ShaderPass::kind);
    return found == passes_.end() ? nullptr : &*found;
}

std::string_view ShaderFile::codeAt(size_t offset, size_t length) const {
    for (const ShaderPass& pass : passes_)
        if (offset < pass.start + pass.code.size())
            return std::string_view(pass.code).substr(offset - pass.start, length);
    return {};
}

std::string ShaderFile::withEdits(const std::vector<TextEdit>& edits) const {
    if (!isExport())
        return edited(bytes_, edits);
    ExportJson root = ExportJson::parse(bytes_);
    for (size_t i = 0; i < passes_.size(); ++i) {
        std::vector<TextEdit> own;
        for (const TextEdit& edit : edits)
            if (edit.offset >= passes_[i].start && edit.offset < passes_[i].start + passes_[i].code.size())
                own.push_back({edit.offset - passes_[i].start, edit.length, edit.text});
        passesOfExport(root)[i]["code"] = edited(passes_[i].code, own);
    }
    return root.dump(1);
}

} // namespace isograd
