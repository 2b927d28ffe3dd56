#include "check/check.h"
#include "support/support.h"

#include <catch2/catch.hpp>

namespace isograd {

TEST_CASE("loops have right derivatives unless they pass their MaxIters, and shapes keep their users' names") {
    const CheckReport report = check(test::context(), {test::sourcePath("tests/check/loops.slang")}, {.variants = 0});
    INFO(toText(report));
    std::map<std::string, bool> passes;
    for (const ShapeReport& shape : report.shapes)
        passes[shape.type] = std::ranges::none_of(shape.findings, &Finding::fails);
    CHECK(passes == std::map<std::string, bool>{{"Rows", true},
                                                {"NestedLoops", true},
                                                {"ConstantsByReference", true},
                                                {"PartsAroundBranches", true},
                                                {"PastMaxIters", false}});
}

} // namespace isograd
