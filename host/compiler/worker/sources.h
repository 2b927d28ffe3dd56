#pragma once

#include "compiler/protocol.h"
#include "compiler/worker/outline.h"

#include <functional>
#include <optional>
#include <set>

namespace isograd {

/// The text that Slang sees in one job: files from the disk and generated modules. It remembers all that is asked for.
///
/// To Slang, a name that two modules declare is ambiguous, yet a user's type must hide the library's. So where a user's
/// file declares or imports a type or a constant whose name the library has, that name gets a prefix.
class Sources {
public:
    /// Given a file and its text, returns the text after the preprocessor. It may ask for the files that it includes.
    using Preprocessor = std::function<std::string(const std::filesystem::path&, const std::string&)>;

    Sources(const CompileJob& job, Preprocessor preprocessor) : job_(job), preprocessor_(std::move(preprocessor)) {}

    /// Where Slang should look for `name` from `folder`. The aliases of user modules, generated modules and `isograd`
    /// mean the same from everywhere.
    std::filesystem::path locate(const std::filesystem::path& folder, const std::string& name) const;

    /// The module name that stands for CompileRequest::file.
    static constexpr const char* kFileAlias = "isograd_file";

    bool exists(const std::filesystem::path& path) { return read(path).has_value(); }

    /// The text of a file that exists, with [anchors](anchors.h). A user's also has its types renamed, and gets round
    /// the faults of records.h, loop_results.h and marked_stores.h.
    std::string textForSlang(const std::filesystem::path& path);

    /// The users' modules that Slang has asked for, with their types renamed and after the preprocessor.
    const std::map<std::filesystem::path, std::string>& usersModules() const { return usersModules_; }

    /// A file as the user wrote it; empty if there is none.
    std::string_view text(const std::filesystem::path& path) { return read(path) ? *read(path) : std::string_view(); }

    /// Pretends that a file which Slang has not yet read says this.
    void replace(const std::filesystem::path& path, std::string text) { texts_[path] = std::move(text); }

    const std::filesystem::path& library() const { return job_.library; }

    /// A line as the user wrote it; empty if there is none.
    std::string line(const std::filesystem::path& path, int number);

    const Outline& outline(const std::filesystem::path& path);

    bool isLibrarys(const std::filesystem::path& path) const;

    /// Neither the library's nor generated.
    bool isUsers(const std::filesystem::path& path) const;

    /// Why a file that exists could not be read, if one could not.
    const std::string& readError() const { return readError_; }

    std::vector<Dependency> dependencies() const;

    /// Whether all that has been read, or looked for, is still the same on the disk.
    bool areCurrent() const;

private:
    const std::optional<std::string>& read(const std::filesystem::path& path);
    const std::set<std::string>& libraryNames();
    /// With the file itself.
    std::set<std::filesystem::path> usersFilesSeenBy(const std::filesystem::path& path);
    std::string withClashesRenamed(const std::filesystem::path& path);

    const CompileJob& job_;
    Preprocessor preprocessor_;
    bool isPreprocessing_ = false;
    std::set<std::filesystem::path> included_; ///< By `#include`. Their anchors are in the file that includes them.
    std::map<std::filesystem::path, std::optional<std::string>> texts_;
    std::map<std::filesystem::path, std::string> usersModules_;
    std::map<std::filesystem::path, Outline> outlines_;
    std::optional<std::set<std::string>> libraryNames_;
    std::string readError_;
};

} // namespace isograd
