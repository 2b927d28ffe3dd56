#include "codegen/stand_ins.h"

#include "base/text.h"
#include "compiler/catalog.h"
#include "platform/files.h"
#include "platform/installation.h"

#include <fmt/core.h>

#include <algorithm>

namespace isograd {
namespace {

/// A stand-in holds whole blocks, so a new field seldom changes the kernels.
constexpr uint32_t kQuadsPerBlock = 4;
static_assert(kQuadsPerBlock <= kPaddingQuads);

/// Each call copies the numbers. Beyond this many, that would slow the march.
constexpr uint32_t kMaxWords = 64;

/// Whether a value is a few numbers, with nothing else in the scene's buffers.
bool isSelfContained(const Layout& type) {
    return type.words <= kMaxWords && std::ranges::none_of(type.fields, [](const Field& field) {
               return field.isFile() || field.kind == FieldKind::Tensor || field.kind == FieldKind::Parts ||
                      (field.layout != nullptr && !isSelfContained(*field.layout));
           });
}

Layout standInFor(const Layout& type, size_t index) {
    constexpr uint32_t kWordsPerBlock = kQuadsPerBlock * kWordsPerQuad;
    const uint32_t blocks = std::max((type.words + kWordsPerBlock - 1) / kWordsPerBlock, 1U);
    const Field quads{
        .name = "quads", .components = kWordsPerQuad, .length = blocks * kQuadsPerBlock, .differentiable = false};
    return {.structName = fmt::format("{}{}", kStandInPrefix, index), .fields = {quads}};
}

class Chooser {
public:
    explicit Chooser(const Catalog& catalog) : catalog_(catalog) {}

    /// Replaces the largest shapes in `type` that it can, and tells whether that took all the user's code out of it.
    bool clear(const Layout& type) {
        if (!hasUsersCode(type))
            return true;
        if (!type.isParts() && info(type).kind == TypeKind::Shape && isSelfContained(type)) {
            standIns_.try_emplace(&type, standInFor(type, standIns_.size()));
            return true;
        }
        return !isUsers(type) && clear(type.arguments);
    }

    bool clear(const std::vector<const Layout*>& types) {
        return std::ranges::all_of(types, [&](const Layout* type) { return clear(*type); });
    }

    const StandIns& standIns() const { return standIns_; }

private:
    const TypeInfo& info(const Layout& type) const { return *catalog_.findBySlangName(type.structName); }
    bool isUsers(const Layout& type) const { return !type.isParts() && info(type).isUser; }
    bool hasUsersCode(const Layout& type) const {
        return isUsers(type) ||
               std::ranges::any_of(type.arguments, [&](const Layout* argument) { return hasUsersCode(*argument); });
    }

    const Catalog& catalog_;
    StandIns standIns_;
};

/// Addresses differ from run to run, and generated text must not.
std::map<std::string, const Layout*> replacedTypesByStandIn(const StandIns& standIns) {
    std::map<std::string, const Layout*> types;
    for (const auto& [type, standIn] : standIns)
        types.emplace(standIn.structName, type);
    return types;
}

uint32_t quadsOf(const Layout& standIn) {
    return standIn.fields.front().length;
}

/// A list with one item for each block, in which {0} is its index and {1} its first quad.
std::string forEachBlock(const Layout& standIn, std::string_view item) {
    std::vector<std::string> items;
    for (uint32_t quad = 0; quad < quadsOf(standIn); quad += kQuadsPerBlock)
        items.push_back(fmt::format(fmt::runtime(item), quad / kQuadsPerBlock, quad));
    return join(items, ", ");
}

std::string filledIn(const std::string& file, const Layout& standIn) {
    std::string text = replaceAll(readTextFile(slangFolder() / "linking" / file), "$NAME", standIn.structName);
    text = replaceAll(text, "$QUADS", std::to_string(quadsOf(standIn)));
    text = replaceAll(text, "$BLOCKS", forEachBlock(standIn, "float4x4 block{0}"));
    text = replaceAll(text, "$AS_BLOCKS",
                      forEachBlock(standIn, "float4x4(quads[{1}], quads[{1} + 1], quads[{1} + 2], quads[{1} + 3])"));
    return '\n' + text;
}

} // namespace

StandIns chooseStandIns(const Scene& scene) {
    Chooser chooser(*scene.catalog);
    const bool isClear = chooser.clear(scene.shapeTypes) && chooser.clear(scene.materialTypes) &&
                         chooser.clear(scene.emissionTypes) && chooser.clear(scene.lightTypes) &&
                         chooser.clear({scene.camera.layout, scene.environment.layout});
    return isClear ? chooser.standIns() : StandIns();
}

std::string generateStandIns(const StandIns& standIns) {
    std::string text = "import isograd;\n";
    for (const auto& [name, type] : replacedTypesByStandIn(standIns))
        text += filledIn("stand_in.slang.in", standIns.at(type));
    return text;
}

std::string generateShapeFunctions(const Scene& scene, const StandIns& standIns) {
    const std::string imports = "import linking.support;\n" + importsOf(scene.catalog->userImports);
    Loaders loaders(*scene.catalog);
    std::string functions;
    std::string calls;
    for (const auto& [name, type] : replacedTypesByStandIn(standIns)) {
        const Layout& standIn = standIns.at(type);
        const std::string shape = fmt::format("{}(Blocks_<{}>({{ {} }}))", loaders.functionFor(*type),
                                              quadsOf(standIn) / kQuadsPerBlock, forEachBlock(standIn, "block{0}"));
        functions += replaceAll(filledIn("functions.slang.in", standIn), "$SHAPE", shape);
        calls += fmt::format("    unknown_[0] += {}_callAll(unknown_);\n", name);
    }
    return fmt::format("{}\n{}{}\nRWStructuredBuffer<float4> unknown_;\n\n"
                       "[shader(\"compute\")]\n[numthreads(1, 1, 1)]\nvoid callAll_()\n{{\n{}}}\n",
                       imports, loaders.text(), functions, calls);
}

} // namespace isograd
