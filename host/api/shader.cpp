#include "isograd/shader.h"

#include "api/boundary.h"
#include "image/image_file.h"
#include "platform/files.h"
#include "render/shader_runner.h"

namespace isograd {

struct ImageShader::State {
    State(std::shared_ptr<Context> engine, const std::filesystem::path& file, const std::string& entryPoint)
        : context(std::move(engine)), runner(*context, file, entryPoint) {}

    Image download() const {
        if (!hasRun)
            throw InputError("a shader has no picture before it has run");
        return runner.download();
    }

    std::shared_ptr<Context> context;
    ShaderRunner runner;
    bool hasRun = false;
};

ImageShader::ImageShader(const Engine& engine, const std::filesystem::path& file, const std::string& entryPoint)
    : state_(guarded([&] {
          if (file.empty())
              throw InputError("a shader needs the name of a Slang or GLSL file");
          return std::make_unique<State>(EngineAccess::context(engine), file, entryPoint);
      })) {}

ImageShader::ImageShader(ImageShader&&) noexcept = default;
ImageShader& ImageShader::operator=(ImageShader&&) noexcept = default;
ImageShader::~ImageShader() = default;

void ImageShader::set(const Override& input) {
    guarded([&] { state_->runner.set(input); });
}

double ImageShader::run(int width, int height, double time, const Monitor& monitor) {
    return guarded(monitor, [&] {
        checkImageSize(width, height);
        const double seconds = state_->runner.run({width, height}, static_cast<float>(time));
        state_->hasRun = true;
        return seconds;
    });
}

Pixels ImageShader::picture() const {
    return guarded([&] { return toPixels(state_->download()); });
}

void ImageShader::write(const std::filesystem::path& file, bool isEncoded) const {
    guarded([&] {
        requireNotAnInput(file, state_->runner.files());
        writeImage(file, state_->download(),
                   {.transfer = isEncoded || state_->runner.isEncoded() ? Transfer::Linear : Transfer::Srgb});
    });
}

} // namespace isograd
