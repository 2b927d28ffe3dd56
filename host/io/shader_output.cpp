#include "io/shader_output.h"

#include "base/text.h"
#include "isograd/error.h"
#include "platform/files.h"
#include "scene/initializer.h"

#include <fmt/core.h>

#include <regex>
#include <set>

namespace isograd {
namespace {

std::string glslNumber(float number, FieldKind kind) {
    return kind == FieldKind::Float ? decimalLiteral(number) : fmt::format("{:.0f}", number);
}

/// A vector whose components are spelled out keeps its spaces, and those that are the same.
std::string rewritten(const std::string& old, std::span<const float> before, std::span<const float> now,
                      FieldKind kind) {
    static const std::regex kSpelledOut(R"(vec\d\s*\([-+\d.eEfF,\s]*\))");
    static const std::regex kComponent(R"([(,]\s*([-+]?[\d.]+([eE][-+]?\d+)?[fF]?)(?=\s*[,)]))");
    std::vector<std::string> numbers;
    for (const float number : now)
        numbers.push_back(glslNumber(number, kind));
    if (now.size() == 1)
        return numbers[0];
    const std::vector<std::smatch> components(std::sregex_iterator(old.begin(), old.end(), kComponent), {});
    if (!std::regex_match(old, kSpelledOut) || components.size() != now.size())
        return fmt::format("vec{}({})", now.size(), join(numbers, ", "));
    std::vector<TextEdit> edits;
    for (size_t i = 0; i < now.size(); ++i)
        if (now[i] != before[i])
            edits.push_back({static_cast<size_t>(components[i].position(1)),
                             static_cast<size_t>(components[i].length(1)), numbers[i]});
    return edited(old, edits);
}

} // namespace

ShaderOutput::ShaderOutput(const std::filesystem::path& file, const Scene& scene) : source_(findShape(file, scene)) {
    if ((lowercaseExtension(file) == ".json") != (lowercaseExtension(source_.file()) == ".json"))
        throw InputError(fmt::format("{}: {} is written back as it came, so the name must end in {}", file.string(),
                                     source_.file().filename().string(), lowercaseExtension(source_.file())));
}

std::filesystem::path ShaderOutput::findShape(const std::filesystem::path& file, const Scene& scene) {
    std::set<uint32_t> shapes;
    const std::vector<Value> values = scene.valuesUnder("");
    for (const auto& layout : scene.layouts) {
        const TypeInfo* type = scene.catalog->findBySlangName(layout->structName);
        for (const Value& value : type != nullptr && type->attribute("FromShader") != nullptr
                                      ? std::span(values)
                                      : std::span<const Value>()) {
            if (layout->field(value.field->name) != value.field ||
                type->field(value.field->name)->attribute("WrittenAt") == nullptr)
                continue;
            shapes.insert(value.word - value.field->offset);
            constants_.push_back(value);
            type_ = type;
        }
    }
    if (shapes.size() != 1)
        throw InputError(fmt::format(
            "{}: a shader is written from one shape that has its constants, and {} has {}; write a .toml scene",
            file.string(), scene.name(), shapes.size()));
    return type_->file;
}

bool ShaderOutput::holds(const Value& value) const {
    return std::ranges::any_of(constants_, [&](const Value& own) { return value.word - own.word < own.count; });
}

std::string ShaderOutput::bytes(const Scene& scene) const {
    std::vector<TextEdit> edits;
    for (const Value& value : constants_) {
        const FieldInfo& field = *type_->field(value.field->name);
        const std::vector<float> before = evaluateInitializer(*scene.catalog, *type_, field).value();
        const std::vector<float>& place = field.attribute("WrittenAt")->numbers;
        TextEdit edit{static_cast<size_t>(place[0]), static_cast<size_t>(place[1]), {}};
        edit.text = rewritten(std::string(source_.codeAt(edit.offset, edit.length)), before, scene.get(value),
                              value.field->kind);
        if (!std::ranges::equal(before, scene.get(value)))
            edits.push_back(edit);
    }
    return source_.withEdits(edits);
}

} // namespace isograd
