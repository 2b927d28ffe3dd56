#pragma once

// Runs the materials, lights and skies of directions.slang.

#include "image/image.h"
#include "program/kernel.h"

#include <glm/vec3.hpp>

#include <string>

namespace isograd::test {

enum class Kind : uint32_t {
    Diffuse,
    Metal,
    Glass,
    Plastic,
    MetallicRoughness,
    DefaultBsdf,
    Cone,
    Sun,
    DefaultSky,
    ImageSky
};

struct Subject {
    glm::vec3 wo{0, 0, 1}; ///< Also a sun's direction.
    Kind kind = Kind::Diffuse;
    glm::vec3 color{1};
    float roughness = 0;
    float ior = 1.5F;
    float degrees = 0; ///< A cone's half angle, a sun's diameter or a sky's rotation.
};

struct Answer {
    glm::vec3 direction;
    float pdf;
    glm::vec3 value; ///< A sample's weight, or the value in a given direction.
    float eta;
};

std::string describe(const Subject& subject);

/// A direction at this angle from +z.
glm::vec3 tilted(float degrees);

/// Gives Kind::ImageSky its picture. Directions have its +y at +z, its +x at +y and its +z at +x.
void useSky(const Image& sky);

enum class Numbers { Independent, Stratified };

std::vector<Answer> pick(const Subject& subject, uint32_t count, Numbers numbers = Numbers::Stratified);
std::vector<Answer> evaluate(const Subject& subject, const std::vector<glm::vec3>& directions);

/// The p-value of a chi-square test of a million samples of one subject against the density of another.
double directionsPValue(const Subject& sampled, const Subject& evaluated);

} // namespace isograd::test
