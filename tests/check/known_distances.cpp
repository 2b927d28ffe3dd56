#include "known_distances.h"

namespace isograd::test {

const std::vector<KnownDistance>& knownDistances() {
    // Operands are of the types that `check` gives an operator, so that they add nothing to compile.
    // At x = 1.3 the distances to these three are 0.3, 0.1 and 0.05; at x = 1.05 they are 0.05, -0.15 and -0.2.
    const std::string cube = R"({ type = "Box", size = [2, 2, 2] })";
    const std::string ball = R"({ type = "Sphere", radius = 1.2 })";
    const std::string pair = "a = " + cube + ", b = " + ball;
    const std::string parts = "parts = [" + cube + ", " + ball + R"(, { type = "Sphere", radius = 1.25 }])";
    const std::string brick = R"(shape = { type = "Box", size = [2, 4, 6] })";
    const std::string square = R"({ type = "Star", tips = 4, outer = 1, inner = 0.7071068 })";
    const std::string figures = "a = " + square + R"(, b = { type = "Circle", radius = 0.3071068 })";

    static const std::vector<KnownDistance> kKnown = {
        {"Sphere", "radius = 1", {3, 4, 0}, 4},
        {"Box", "size = [2, 4, 6]", {4, 6, 0}, 5},
        {"Box", "size = [2, 4, 6]", {0, 1.5, 0}, -0.5},
        {"Cylinder", "radius = 1, height = 4", {0, 6, 4}, 5},
        {"Plane", "", {7, -2, 9}, -2},
        {"Ellipsoid", "radii = [3, 2, 1]", {0, 0, 0}, -1},
        {"Ellipsoid", "radii = [4, 3, 0.1]", {3.2F + 0.7071068F, 1.8F + 0.7071068F, 0}, 1},
        {"Torus", "major = 2, minor = 0.5", {0, 4, 5}, 4.5},
        {"CappedTorus", "major = 2, minor = 0.5, angle = 180", {2, -4, 3}, 4.5},
        {"CappedTorus", "major = 2, minor = 0.5, angle = 360", {0, 3, 0}, 0.5},
        {"Horseshoe", "radius = 2, angle = 180, legs = 1, thickness = 0.2, depth = 2", {2, 4.1, 5}, 5},
        {"Cone", "radius = 3, height = 4", {0, 5, 0}, 3},
        {"Cone", "radius = 4, topRadius = 1, height = 4", {3.3, 0.6, 0}, 1},
        {"SolidAngle", "radius = 2, angle = 90", {0, 0, 1}, 0.707107},
        {"SolidAngle", "radius = 2, angle = 300", {0, 0.5, 0}, -0.5},
        {"RoundedCylinder", "radius = 1, height = 4, rounding = 0.5", {3.5, 5.5, 0}, 4.5},
        {"Capsule", "start = [0, 0, 0], end = [2, 0, 0], radius = 1", {1, 3, 4}, 4},
        {"Capsule", "start = [1, 0, 0], end = [1, 0, 0], radius = 1", {1, 3, 4}, 4},
        {"RoundCone", "start = [0, 0, 0], end = [0, 5, 0], startRadius = 4, endRadius = 1", {4.8, 4.6, 0}, 2.6},
        {"RoundCone", "start = [0, 0, 0], end = [0, 1, 0], startRadius = 4, endRadius = 1", {0, 5, 0}, 1},
        {"RoundedBox", "size = [2, 4, 6], rounding = 0.5", {3.5, 5.5, 0}, 4.5},
        {"BoxFrame", "size = [2, 2, 2], thickness = 0.2", {0, 0, 0}, 1.131371},
        {"Prism", "sides = 3, radius = 2, height = 4", {0, 6, 4}, 5},
        {"Rhombus", "size = [6, 8], rounding = 0.5, depth = 2", {6.5, 0, 5}, 5},
        {"Pyramid", "base = 6, height = 4", {2.3, 0.6, 0}, 1},
        {"Pyramid", "base = 6, height = 4", {0, -5, 0}, 3},
        {"Pyramid", "base = 6, height = 4", {4, -4, 5}, 3},
        {"Octahedron", "radius = 1", {1, 1, 1}, 1.154701},
        {"Octahedron", "radius = 1", {1, 1, 0}, 0.707107},
        {"Tetrahedron", "radius = 1.732051", {1, 1, 1}, 0},
        {"Dodecahedron", "radius = 1.732051", {1, 1, 1}, 0},
        {"Icosahedron", "radius = 1.902113", {1.618034, 1, 0}, 0},
        {"Slab", "thickness = 1", {5, -2, 5}, 1.5},
        {"Gyroid", "period = 2, thickness = 0.1", {2, 0, 4}, -0.05},

        {"Circle", "radius = 1", {3, 4, 0}, 4},
        {"Rectangle", "size = [2, 4]", {4, 6, 0}, 5},
        {"Diamond", "size = [6, 8]", {0, 0, 0}, -2.4},
        {"Trapezoid", "bottom = 8, top = 2, height = 4", {7, -6, 0}, 5},
        {"RegularPolygon", "sides = 3, radius = 2", {0, -3, 0}, 2},
        {"Star", "outer = 1, inner = 0.25", {0, 3, 0}, 2},
        {"Star", "outer = 1, inner = 0.25", {0, 0, 0}, -0.25},
        {"Polygon", "", {0, 0.3, 0}, 0.230466},
        {"Polygon", "points = [[0, 0], [0, 4], [3, 0], [0, 0]]", {1, 0.5, 0}, -0.5},
        {"Arc", "radius = 2, angle = 180, thickness = 0.2", {5, -4, 0}, 4.9},
        {"Sector", "radius = 2, angle = 90", {1, 0, 0}, 0.707107},
        {"Segment", "start = [0, 0], end = [2, 0], thickness = 1", {5, 4, 0}, 4.5},
        {"Slice", brick + ", z = 2.5", {0, 0, 0}, -0.5},
        {"Place2D", "profile = " + square + ", offset = [1, 0], angle = 30", {-0.5, 2.598076, 0}, 2},
        {"Round2D", "profile = " + square + ", amount = 0.25", {0, 3, 0}, 1.75},
        {"Union2D", figures, {0, 3, 0}, 2},
        {"Intersection2D", figures, {0, 3, 0}, 2.692893},
        {"Difference2D", figures, {0, 0, 0}, 0.307107},

        {"Union", pair, {1.3, 0, 0}, 0.1},
        {"Intersection", pair, {1.3, 0, 0}, 0.3},
        {"Difference", pair, {1.05, 0, 0}, 0.15},
        {"SmoothUnion", pair + ", radius = 0.4", {1.3, 0, 0}, 0.075},
        {"SmoothUnion", pair + ", radius = 0", {1.3, 0, 0}, 0.1},
        {"SmoothIntersection", pair + ", radius = 0.4", {1.3, 0, 0}, 0.325},
        {"SmoothDifference", pair + ", radius = 0.4", {1.05, 0, 0}, 0.20625},
        {"ChamferUnion", pair + ", radius = 0.4", {1.3, 0, 0}, 0},
        {"ChamferIntersection", pair + ", radius = 0.4", {1.3, 0, 0}, 0.4},
        {"ChamferDifference", pair + ", radius = 0.4", {1.05, 0, 0}, 0.3},

        // Each joins the third part to the result above.
        {"UnionOf", parts, {1.3, 0, 0}, 0.05},
        {"IntersectionOf", parts, {1.3, 0, 0}, 0.3},
        {"DifferenceOf", parts, {1.05, 0, 0}, 0.2},
        {"SmoothUnionOf", parts + ", radius = 0.4", {1.3, 0, 0}, -0.037891},
        {"SmoothIntersectionOf", parts + ", radius = 0.4", {1.3, 0, 0}, 0.334766},
        {"SmoothDifferenceOf", parts + ", radius = 0.4", {1.05, 0, 0}, 0.303149},
        {"ChamferUnionOf", parts + ", radius = 0.4", {1.3, 0, 0}, -0.175},
        {"ChamferIntersectionOf", parts + ", radius = 0.4", {1.3, 0, 0}, 0.425},
        {"ChamferDifferenceOf", parts + ", radius = 0.4", {1.05, 0, 0}, 0.45},

        {"StairsUnion", pair + ", radius = 0.6, steps = 2", {1.3, 0, 0}, -0.1},
        {"Groove", pair + ", width = 0.5, depth = 0.2", {1.05, 0, 0}, 0.1},
        {"Tongue", pair + ", width = 0.5, height = 0.2", {1.05, 0, 0}, -0.1},
        {"Engrave", pair + ", depth = 0.3", {1.05, 0, 0}, 0.1},
        {"Pipe", pair + ", radius = 0.1", {1.3, 0, 0}, 0.152896},
        {"Morph", pair + ", amount = 0.25", {1.3, 0, 0}, 0.25},
        {"Transition", pair + ", length = 1", {1.1, 0, 0}, 0},

        {"Translate", brick + ", offset = [1, 0, 0]", {3, 0, 0}, 1},
        {"Rotate", brick + ", angles = [0, 0, 30]", {2.598076, 1.5, 0}, 2},
        {"Scale", brick + ", factor = [2, 3, 4]", {4, 0, 0}, 2},
        {"Round", brick + ", amount = 0.25", {2, 0, 0}, 0.75},
        {"Shell", brick + ", thickness = 0.2", {0.5, 0, 0}, 0.4},
        {"Invert", brick, {0, 0, 0}, 1},
        {"Mirror", brick + ", normal = [1, 1, 0]", {-3, 0, 0}, 1},
        {"Elongate", brick + ", length = [2, 0, 0]", {3, 0, 0}, 1},
        {"Twist", brick + ", rate = 30, reach = 4", {0.866025, 1, -0.5}, 0},
        {"Twist", brick + ", rate = 720, reach = 2", {0, 0, 3}, 1},
        {"Bend", brick + ", rate = 30, reach = 4", {0.5, 1.997677, 0}, 0},
        {"Displace", brick + ", amplitude = 0.1, wavelength = 4", {1, 1, 1}, -0.086424},
        {"Repeat", brick + ", spacing = [5, 5, 7], count = [4, 1, 0]", {9.5, 0, 70}, 1},
        {"RepeatRadial", brick + ", count = 4, radius = 10", {0, 0, 12}, 1},
        {"Extrude", "profile = " + square + ", depth = 1", {0, 1.3, 0.9}, 0.5},
        {"Revolve", "profile = " + square + ", offset = 2", {0, 1.5, 2}, 0.5},
        {"Loft", figures + ", depth = 1", {0.358579, 0.358579, 0}, 0},
    };
    return kKnown;
}

} // namespace isograd::test
