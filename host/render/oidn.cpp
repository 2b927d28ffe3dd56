#include "render/oidn.h"

#include "isograd/error.h"
#include "platform/shared_library.h"

#include <fmt/format.h>
#include <glm/common.hpp>

namespace isograd {
namespace {

// From the library's C interface, oidn.h.
constexpr int kCpuDevice = 1;
constexpr int kFloat3 = 3;

using Handle = std::unique_ptr<void, void (*)(void*)>;

[[noreturn]] void throwMissing(const std::string& reason) {
    throw SystemError(fmt::format("cannot load Open Image Denoise ({}); install version 2 and put its lib folder in "
                                  "LD_LIBRARY_PATH, or use the built-in filter with plain --denoise",
                                  reason));
}

SharedLibrary openLibrary() {
    const SharedLibrary library("libOpenImageDenoise.so.2");
    if (!library)
        throwMissing(SharedLibrary::lastError());
    return library;
}

} // namespace

struct OpenImageDenoise::Library {
    SharedLibrary library = openLibrary();

    template <typename Function>
    Function* find(const char* name) const {
        void* symbol = library.find(name);
        if (symbol == nullptr)
            throwMissing(SharedLibrary::lastError());
        return reinterpret_cast<Function*>(symbol);
    }

    Handle device{find<void*(int)>("oidnNewDevice")(kCpuDevice), find<void(void*)>("oidnReleaseDevice")};

    void check() const {
        const char* message = nullptr;
        if (find<int(void*, const char**)>("oidnGetDeviceError")(device.get(), &message) != 0)
            throw SystemError(fmt::format("Open Image Denoise failed: {}", message != nullptr ? message : "no reason"));
    }
};

OpenImageDenoise::OpenImageDenoise() : library_(std::make_unique<Library>()) {
    if (!library_->device)
        throwMissing("its CPU device, which needs oneTBB, does not start");
    library_->find<void(void*)>("oidnCommitDevice")(library_->device.get());
    library_->check();
}

OpenImageDenoise::~OpenImageDenoise() = default;

std::vector<glm::vec4> OpenImageDenoise::denoise(const Buffer& picture, const DenoiserFeatures& own,
                                                 const DenoiserFeatures& features, glm::uvec2 size) const {
    auto colors = picture.download<glm::vec4>();
    auto albedos = features.albedoSums().download<glm::vec4>();
    auto normals = features.geometrySums().download<glm::vec4>();
    const auto emissions = features.emissionSums().download<glm::vec4>();
    const auto ownAlbedos = own.albedoSums().download<glm::vec4>();
    const auto ownEmissions = own.emissionSums().download<glm::vec4>();
    for (size_t i = 0; i < colors.size(); ++i) {
        // As in the built-in filter, the features' textures and edges replace the picture's noisier ones.
        const float samples = std::max(emissions[i].w, 1.0F);
        const glm::vec4 light = (colors[i] * ownEmissions[i].w - ownEmissions[i]) / glm::max(ownAlbedos[i], 1e-4F);
        if (ownAlbedos[i].w > 0)
            colors[i] = glm::vec4(glm::vec3(glm::max(emissions[i] + albedos[i] * light, 0.0F)) / samples, colors[i].w);

        // As albedo, the edges of an area light or in the sky count as detail and not as noise.
        albedos[i] = glm::clamp((albedos[i] + emissions[i]) / samples, 0.0F, 1.0F);
        normals[i] = glm::clamp(normals[i] / samples, -1.0F, 1.0F);
    }

    const Library& oidn = *library_;
    const Handle filter(oidn.find<void*(void*, const char*)>("oidnNewFilter")(oidn.device.get(), "RT"),
                        oidn.find<void(void*)>("oidnReleaseFilter"));
    oidn.check();
    const auto setImage = [&](const char* name, std::vector<glm::vec4>& pixels) {
        oidn.find<void(void*, const char*, void*, int, size_t, size_t, size_t, size_t, size_t)>(
            "oidnSetSharedFilterImage")(filter.get(), name, pixels.data(), kFloat3, size.x, size.y, 0,
                                        sizeof(glm::vec4), size.x * sizeof(glm::vec4));
    };
    setImage("color", colors);
    setImage("albedo", albedos);
    setImage("normal", normals);
    setImage("output", colors);
    oidn.find<void(void*, const char*, bool)>("oidnSetFilterBool")(filter.get(), "hdr", true);
    oidn.find<void(void*)>("oidnCommitFilter")(filter.get());
    oidn.find<void(void*)>("oidnExecuteFilter")(filter.get());
    oidn.check();
    return colors;
}

} // namespace isograd
