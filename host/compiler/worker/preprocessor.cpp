#include "compiler/worker/preprocessor.h"

namespace isograd {
namespace {

/// Collects what Slang prints. It counts no references.
struct Printout final : ISlangWriter {
    SlangResult queryInterface(const SlangUUID& /*id*/, void** /*object*/) noexcept override {
        return SLANG_E_NO_INTERFACE;
    }
    uint32_t addRef() noexcept override { return 1; }
    uint32_t release() noexcept override { return 1; }

    char* beginAppendBuffer(size_t size) noexcept override {
        buffer.resize(size);
        return buffer.data();
    }
    SlangResult endAppendBuffer(char* characters, size_t size) noexcept override { return write(characters, size); }
    SlangResult write(const char* characters, size_t size) noexcept override {
        text.append(characters, size);
        return SLANG_OK;
    }
    void flush() noexcept override {}
    SlangBool isConsole() noexcept override { return false; }
    SlangResult setMode(SlangWriterMode /*mode*/) noexcept override { return SLANG_OK; }

    std::string text;
    std::string buffer;
};

} // namespace

std::string preprocess(slang::IGlobalSession& slang, ISlangFileSystem& files, const std::filesystem::path& library,
                       const std::filesystem::path& file, const std::string& text) {
    // Only the older interface can stop after the preprocessor.
    Printout printout;
    SlangCompileRequest* request = spCreateCompileRequest(&slang);
    const char* option = "-E";
    request->processCommandLineArguments(&option, 1);
    request->setFileSystem(&files);
    request->addSearchPath(library.c_str());
    request->setWriter(SLANG_WRITER_CHANNEL_STD_OUTPUT, &printout);
    const int unit = request->addTranslationUnit(SLANG_SOURCE_LANGUAGE_SLANG, nullptr);
    request->addTranslationUnitSourceString(unit, file.c_str(), text.c_str());
    request->compile();
    spDestroyCompileRequest(request);
    return std::move(printout.text);
}

} // namespace isograd
