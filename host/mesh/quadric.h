#pragma once

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace isograd {

/// The sum of the squared distances to some planes, each times an area (Garland and Heckbert, "Surface Simplification
/// Using Quadric Error Metrics", 1997).
class Quadric {
public:
    Quadric() = default;

    Quadric(glm::dvec3 point, glm::dvec3 areaVector) {
        const double area = glm::length(areaVector);
        const glm::dvec3 normal = area > 0 ? areaVector / area : areaVector;
        squares_ = areaVector * normal;
        products_ = areaVector * glm::dvec3(normal.y, normal.z, normal.x);
        pull_ = areaVector * glm::dot(normal, point);
        constant_ = glm::dot(pull_, point);
    }

    void add(const Quadric& other, double factor = 1) {
        squares_ += factor * other.squares_;
        products_ += factor * other.products_;
        pull_ += factor * other.pull_;
        constant_ += factor * other.constant_;
    }

    double meanAt(glm::dvec3 p) const {
        const double sum =
            glm::dot(p, squares_ * p + 2.0 * (products_ * glm::dvec3(p.y, p.z, p.x) - pull_)) + constant_;
        return std::max(sum, 0.0) / area();
    }

    /// Where it is least. Along a flat face or a straight crease, that is beside `near`.
    glm::dvec3 lowest(glm::dvec3 near) const {
        const double tie = 1e-6 * area();
        const glm::dmat3 matrix(squares_.x + tie, products_.x, products_.z, products_.x, squares_.y + tie, products_.y,
                                products_.z, products_.y, squares_.z + tie);
        return near + glm::inverse(matrix) * (pull_ + tie * near - matrix * near);
    }

private:
    double area() const { return squares_.x + squares_.y + squares_.z + 1e-100; }

    /// The normals' xx, yy and zz; and xy, yz and zx.
    glm::dvec3 squares_{0};
    glm::dvec3 products_{0};
    glm::dvec3 pull_{0};
    double constant_ = 0;
};

} // namespace isograd
