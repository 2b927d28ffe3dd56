#include "live/light_history.h"

#include "base/vectors.h"
#include "live/camera_pose.h"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

namespace isograd {
namespace {

Kernel historyKernel(const Program& program, const std::string& entryPoint) {
    return {program.context(), CompileRequest{.module = "kernels.light_history", .entryPoint = entryPoint}};
}

} // namespace

LightHistory::LightHistory(const Program& program)
    : program_(program), reproject_(historyKernel(program, "reproject")), judge_(historyKernel(program, "judge")),
      blend_(historyKernel(program, "blend")) {}

LightHistory::Eye LightHistory::eyeOf(const std::optional<CameraPose>& pose, glm::uvec2 size) {
    if (!pose)
        return {.size = {size, 0, 0}};
    const glm::vec3 position = toVec3(pose->position);
    const glm::vec3 back = glm::normalize(position - toVec3(pose->target));
    const glm::vec3 right = glm::normalize(glm::cross(toVec3(pose->up), back));
    const float reach = pose->isOrthographic ? 1 : glm::distance(position, toVec3(pose->target));
    return {{position, pose->halfHeight / reach},
            {pose->isMirrored ? -right : right, pose->isOrthographic ? 1 : 0},
            {glm::cross(back, right), 0},
            {back, 0},
            {size, 0, 0}};
}

void LightHistory::reserve(Buffer& buffer, size_t bytes) {
    if (!buffer || buffer.size() < bytes)
        buffer = Buffer(program_.context().device(), bytes, "the denoiser's history");
}

void LightHistory::uploadMotions() {
    now_.placements.clear();
    for (const PlacedObject& object : program_.objects()) {
        const Transform& transform = object.transform;
        now_.placements.push_back(glm::scale(
            glm::translate(glm::mat4(1), transform.position) * glm::mat4(transform.rotation), transform.scale));
    }
    std::vector<glm::vec4> rows;
    for (size_t i = 0; i < std::max<size_t>(now_.placements.size(), 1); ++i) {
        const bool hasMoved =
            i < std::min(last_.placements.size(), now_.placements.size()) && last_.placements[i] != now_.placements[i];
        const glm::mat4 motion = hasMoved ? last_.placements[i] * glm::inverse(now_.placements[i]) : glm::mat4(1);
        rows.insert(rows.end(), {glm::row(motion, 0), glm::row(motion, 1), glm::row(motion, 2)});
    }
    reserve(motions_, std::span(rows).size_bytes());
    motions_.upload(rows);
}

double LightHistory::advance(const GBuffer& gbuffer, glm::uvec2 size) {
    std::swap(last_, now_);
    now_.eye = eyeOf(cameraPoseOf(program_.scene()), size);
    now_.hasLight = false;
    uploadMotions();
    const size_t pixels = size_t{size.x} * size.y;
    for (Buffer* buffer : {&now_.points, &now_.light, &carried_, &changes_})
        reserve(*buffer, pixels * sizeof(glm::vec4));
    reserve(last_.points, sizeof(glm::vec4));
    reserve(last_.light, sizeof(glm::vec4));
    // An eye of zeros sees nothing.
    return reproject_.set("eye", now_.eye)
        .set("lastEye", last_.hasLight ? last_.eye : Eye())
        .bind("normalAndDepth", gbuffer.normalAndDepth())
        .bind("albedoAndObject", gbuffer.albedoAndObject())
        .bind("motions", motions_)
        .bind("lastPoints", last_.points)
        .bind("lastLight", last_.light)
        .bind("points", now_.points)
        .bind("carried", carried_)
        .run(size.x, size.y);
}

double LightHistory::blend(const Buffer& light, uint32_t samples, const Buffer& blended) {
    const glm::uvec2 size = now_.eye.size;
    for (Kernel* kernel : {&judge_, &blend_})
        kernel->set("eye", now_.eye).bind("source", light).bind("carried", carried_).bind("changes", changes_);
    blend_.set("samples", static_cast<float>(samples)).bind("target", blended).bind("keptLight", now_.light);
    now_.hasLight = true;
    // With more samples, the judgement also sees smaller changes.
    return blending_.run(program_.context().device(), std::array{judge_, blend_}, size);
}

} // namespace isograd
