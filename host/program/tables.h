#pragma once

// The structs of slang/engine/scene/tables.slang, which describes them.

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>

namespace isograd {

constexpr int32_t kNoObject = -1;
constexpr int32_t kNoNode = -1;

struct SceneHeader {
    uint32_t nodeCount = 0;
    uint32_t environmentQuad = 0;
    uint32_t lightCount = 0;
    uint32_t emitterCount = 0;
    float typicalSize = 1;
    float fog = 0;
    uint32_t isUnlit = 0;
    uint32_t canarySteps = 3;
};

enum ObjectFlag : uint32_t {
    kHasSkins = 1,
    kHasMedium = 2,
    kMayYield = 4,
    kIsPierced = 8,
    kIsCaster = 16,
    kIsSmallLight = 32,
    kIsMesh = 64,
    /// Only for the host: it has a medium, and so may a neighbour.
    kMayTouchMedium = 128,
};

struct ObjectEntry {
    glm::vec3 position{};
    float invScale = 0;
    uint32_t shapeType = 0;
    uint32_t shapeQuad = 0;
    float tolerance = 0;
    float stepScale = 1;
    alignas(16) glm::vec3 low{};
    alignas(16) glm::vec3 high{};
    alignas(16) glm::vec3 rowX{};
    alignas(16) glm::vec3 rowY{};
    alignas(16) glm::vec3 rowZ{};
    alignas(16) uint32_t placementQuad = 0;
    int32_t emitter = -1;
    float leastScale = 1;
    uint32_t flags = 0;
    uint32_t materialType = 0;
    uint32_t materialQuad = 0;
    uint32_t emissionType = 0;
    uint32_t emissionQuad = 0;
    float size = 1;
    float usualSlope = 1;
    int32_t rank = 0;
    int32_t neighbours = kNoNode;
};

struct BvhNode {
    glm::vec3 front{};
    int32_t skip = kNoNode;
    glm::vec3 back{};
    int32_t enter = kNoNode;

    /// Turns an object into a leaf's `enter`, and back.
    static int32_t flipped(int32_t objectOrLink) { return -2 - objectOrLink; }
};

struct EmitterEntry {
    float probability = 0;
    float aliasThreshold = 1;
    uint32_t alias = 0;
    int32_t object = kNoObject;
    uint32_t lightType = 0;
    uint32_t lightQuad = 0;
    glm::uvec2 padding{};
    glm::vec3 center{};
    uint32_t isSphere = 0;
    glm::vec4 axisX{};
    glm::vec4 axisY{};
    glm::vec4 axisZ{};
};

static_assert(sizeof(ObjectEntry) == 160 && sizeof(BvhNode) == 32 && sizeof(EmitterEntry) == 96);

} // namespace isograd
