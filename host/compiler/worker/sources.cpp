#include "compiler/worker/sources.h"

#include "base/hash.h"
#include "base/text.h"
#include "compiler/renaming.h"
#include "compiler/tokens.h"
#include "compiler/worker/anchors.h"
#include "compiler/worker/library_anchors.h"
#include "compiler/worker/loop_results.h"
#include "compiler/worker/marked_stores.h"
#include "compiler/worker/records.h"
#include "compiler/worker/shaders.h"
#include "isograd/error.h"
#include "platform/files.h"

#include <algorithm>
#include <sstream>

namespace isograd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGeneratedFolder = "/<generated>";

bool isGenerated(const fs::path& path) {
    return path.parent_path() == kGeneratedFolder;
}

std::string rename(std::string_view text, const std::set<std::string>& names) {
    Insertions insertions;
    bool isInImport = false; // A module may be named after its type.
    for (const Token& token : tokenize(text)) {
        isInImport = token.text == "import" || (isInImport && token.text != ";");
        if (!isInImport && names.contains(std::string(token.text)))
            insertions[token.text.begin()] = kRenamePrefix;
    }
    return withInsertions(text, insertions);
}

} // namespace

fs::path Sources::locate(const fs::path& folder, const std::string& name) const {
    if (name == "isograd.slang-module")
        return job_.library / name;
    if (name.ends_with(".slang")) {
        // Slang tries a module's name with hyphens for underscores too.
        const std::string module = replaceAll(name.substr(0, name.rfind('.')), "-", "_");
        if (module == "isograd")
            return job_.library / "isograd.slang";
        if (module == kFileAlias)
            return nameForSlang(job_.request.file);
        if (job_.request.generated.contains(module))
            return fs::path(kGeneratedFolder) / (module + ".slang");
        for (size_t i = 0; i < job_.request.userModules.size(); ++i)
            if (module == userModuleAlias(i))
                return nameForSlang(job_.request.userModules[i]);
    }
    return (folder / name).lexically_normal();
}

const std::optional<std::string>& Sources::read(const fs::path& path) {
    const auto [entry, isNew] = texts_.try_emplace(path);
    if (!isNew)
        return entry->second;
    if (isGenerated(path)) {
        if (const auto module = job_.request.generated.find(path.stem()); module != job_.request.generated.end())
            entry->second = module->second;
        return entry->second;
    }
    try {
        if (const std::optional<ModuleName> name = shaderBehind(path)) {
            const ShaderFile shader(name->file);
            texts_[name->file] = shader.bytes();
            entry->second = translateShader(shader, name->function, libraryNames(), job_.cache);
        } else if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
            entry->second = readTextFile(path);
        }
    } catch (const InputError& error) {
        readError_ = error.what(); // An exception must not pass through Slang.
    }
    return entry->second;
}

const Outline& Sources::outline(const fs::path& path) {
    const auto [entry, isNew] = outlines_.try_emplace(path);
    if (isNew)
        entry->second = outlineOf(withoutAnchorLines(read(path).value_or("")));
    return entry->second;
}

const std::set<std::string>& Sources::libraryNames() {
    if (!libraryNames_) {
        libraryNames_.emplace();
        for (const fs::directory_entry& file : fs::recursive_directory_iterator(job_.library))
            if (file.path().extension() == ".slang")
                for (const std::string& name : outline(file.path()).names)
                    libraryNames_->insert(name);
    }
    return *libraryNames_;
}

bool Sources::isUsers(const fs::path& path) const {
    return !isGenerated(path) && !isLibrarys(path);
}

bool Sources::isLibrarys(const fs::path& path) const {
    return path.native().starts_with((job_.library / "").native());
}

std::string Sources::textForSlang(const fs::path& path) {
    if (!isUsers(path) || shaderBehind(path)) {
        const std::string text = withoutAnchorLines(read(path).value_or(""));
        return text + '\n' + anchorsFor(text);
    }
    std::vector<std::string_view> visible;
    for (const fs::path& file : usersFilesSeenBy(path))
        visible.push_back(this->text(file));
    std::string text = withStoresMarked(
        withLoopResultsCopied(withDifferentiableRecords(withoutAnchorLines(withClashesRenamed(path)))), visible);
    if (isPreprocessing_)
        included_.insert(path);
    if (included_.contains(path))
        return text;
    isPreprocessing_ = true;
    const std::string& plain = usersModules_[path] =
        text.find('#') == std::string::npos ? text : preprocessor_(path, text);
    isPreprocessing_ = false;
    return text + "\n\n" + anchorsFor(plain);
}

std::set<fs::path> Sources::usersFilesSeenBy(const fs::path& path) {
    std::set<fs::path> visible = {path};
    for (const std::string& imported : outline(path).imports)
        for (const std::string& name : {imported, replaceAll(imported, "_", "-")})
            visible.insert(locate(path.parent_path(), name));
    std::erase_if(visible, [&](const fs::path& file) { return !isUsers(file); });
    return visible;
}

std::string Sources::withClashesRenamed(const fs::path& path) {
    std::set<std::string> clashes;
    for (const fs::path& file : usersFilesSeenBy(path))
        for (const std::string& name : outline(file).names)
            if (libraryNames().contains(name))
                clashes.insert(name);
    return rename(read(path).value_or(""), clashes);
}

std::string Sources::line(const fs::path& path, int number) {
    std::istringstream lines(read(path).value_or(""));
    std::string text;
    for (int i = 0; i < number; ++i)
        if (!std::getline(lines, text))
            return "";
    return text;
}

std::vector<Dependency> Sources::dependencies() const {
    std::vector<Dependency> dependencies;
    for (const auto& [path, text] : texts_)
        if (path.is_absolute() && !path.native().starts_with(kGeneratedFolder) && !shaderBehind(path))
            dependencies.push_back({path, text ? hashHex(*text) : ""});
    return dependencies;
}

bool Sources::areCurrent() const {
    Sources now(job_, {});
    return std::ranges::all_of(texts_, [&](const auto& entry) { return now.read(entry.first) == entry.second; });
}

} // namespace isograd
