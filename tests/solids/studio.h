#pragma once

#include "mesh/mesher.h"
#include "render/gbuffer.h"

namespace isograd::test {

/// A scene whose objects are looked at one at a time, so that its kernels are compiled once for all of them.
class Studio {
public:
    /// `objects` is the body of an [objects] table, whose objects must not give a position. It may use fields.slang.
    explicit Studio(const std::string& objects);

    Program& program() { return program_; }

    /// Takes other numbers for the same types.
    void replace(const std::string& objects);

    /// Puts one object at `position`, and the others far out of sight.
    void show(const std::string& name, glm::vec3 position = {});

    SceneMesh mesh(std::optional<int> resolution = {}, std::optional<double> tolerance = {});

    /// Parallel rays from a square of this side around `from`, in rows and columns of `kSide`.
    struct Rays {
        Image depth;
        Image normal;

        float centralDepth() const { return depth.at(kSide / 2, kSide / 2).r; }
    };
    Rays look(glm::vec3 from, glm::vec3 at, float side);

    static constexpr int kSide = 33;

private:
    Program program_;
    Mesher mesher_;
    GBuffer gbuffer_;
    std::string shown_;
};

} // namespace isograd::test
