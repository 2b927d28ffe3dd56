#include "check/check.h"
#include "support/support.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace isograd {
namespace {

const CheckReport& faults() {
    // Steepness is a fault only beside a slope that is given.
    static const CheckReport kReport = check(test::context(), {.file = test::sourcePath("tests/check/faults.slang"),
                                                               .overrides = {{"objects.TooSteep.slope", "1"},
                                                                             {"objects.SteepWhenSeeded.slope", "1"},
                                                                             {"objects.Jumps.slope", "1"}}});
    return kReport;
}

const Finding* findingOf(const CheckReport& report, const std::string& type, FindingKind kind) {
    const auto shape = std::ranges::find(report.shapes, type, &ShapeReport::type);
    REQUIRE(shape != report.shapes.end());
    const auto finding = std::ranges::find(shape->findings, kind, &Finding::kind);
    return finding == shape->findings.end() ? nullptr : &*finding;
}

const Finding& fault(const std::string& type, FindingKind kind) {
    const Finding* finding = findingOf(faults(), type, kind);
    INFO(type << " should have " << nameOf(kind) << "\n" << toText(faults()));
    REQUIRE(finding != nullptr);
    return *finding;
}

TEST_CASE("each planted fault is caught, and no other is alleged") {
    const std::map<std::string, FindingKind> planted = {{"DetachedAxis", FindingKind::WrongGradient},
                                                        {"WrongForwardRule", FindingKind::ModesDisagree},
                                                        {"NanOnAxis", FindingKind::NotFinite},
                                                        {"NanDistance", FindingKind::NotFinite},
                                                        {"TooSteep", FindingKind::Steep},
                                                        {"SteepWhenSeeded", FindingKind::Steep},
                                                        {"Jumps", FindingKind::Overshoot},
                                                        {"CutOffParameter", FindingKind::MissingDerivative},
                                                        {"HalfDetachedParameter", FindingKind::WrongDerivative},
                                                        {"Empty", FindingKind::NoSurface},
                                                        {"SmallBounds", FindingKind::WrongBounds},
                                                        {"HitTooEarly", FindingKind::WrongHit},
                                                        {"MissesFromInside", FindingKind::WrongHit}};
    REQUIRE(faults().shapes.size() == planted.size());
    for (const ShapeReport& shape : faults().shapes) {
        INFO(toText({.shapes = {shape}}));
        const Finding& finding = fault(shape.type, planted.at(shape.type));
        CHECK(finding.fails);
        CHECK(finding.point);
        CHECK(!finding.values.empty());
        CHECK(!finding.mend.empty());
        CHECK(std::ranges::count_if(shape.findings, &Finding::fails) == 1);
    }
    CHECK(toJson(faults())["passed"] == false);
}

TEST_CASE("a finding points at its cause") {
    const glm::vec3 onAxis = *fault("NanOnAxis", FindingKind::NotFinite).point;
    CHECK((onAxis.x == 0 && onAxis.z == 0));
    CHECK(fault("SmallBounds", FindingKind::WrongBounds).point->y == Approx(0.5).margin(1e-3));
    CHECK_THAT(fault("DetachedAxis", FindingKind::WrongGradient).mend, Catch::Contains("detach()"));
    CHECK(fault("CutOffParameter", FindingKind::MissingDerivative).parameter == "shape.radius");
    CHECK_THAT(fault("HalfDetachedParameter", FindingKind::WrongDerivative).message, Catch::Contains("shape.radius.y"));
    CHECK(fault("TooSteep", FindingKind::Steep).seeded.empty());
    CHECK(fault("SteepWhenSeeded", FindingKind::Steep).seeded.at(0).name == "shape.gain");
}

TEST_CASE("the slope setting that a finding suggests covers it") {
    SceneSource source = {test::sourcePath("tests/check/faults.slang")};
    const std::map<std::string, FindingKind> steep = {
        {"TooSteep", FindingKind::Steep}, {"SteepWhenSeeded", FindingKind::Steep}, {"Jumps", FindingKind::Overshoot}};
    for (const auto& [type, kind] : steep)
        source.overrides.push_back({"objects." + type + ".slope", std::to_string(fault(type, kind).safeSlope)});
    CHECK(fault("TooSteep", FindingKind::Steep).safeSlope <= 1.2F);
    for (const auto& [type, kind] : steep)
        CHECK(check(test::context(), source, {.object = type}).passed());
}

TEST_CASE("a steep field passes when its slope is left to be measured") {
    for (const std::string type : {"TooSteep", "SteepWhenSeeded", "Jumps"})
        CHECK(check(test::context(), {test::sourcePath("tests/check/faults.slang")}, {.object = type}).passed());
}

TEST_CASE("shapes that are written with the usual shader functions pass") {
    const CheckReport report = check(test::context(), {test::sourcePath("tests/check/usual.slang")});
    INFO(toText(report));
    CHECK(report.shapes.size() == 10);
    CHECK(report.passed());
}

TEST_CASE("correct but awkward shapes are not accused") {
    const CheckReport report = check(test::context(), {test::sourcePath("tests/check/awkward.slang")});
    INFO(toText(report));
    CHECK(report.passed());
    CHECK(report.shapes.size() == 12);
    CHECK(report.skipped.size() == 1);
    CHECK(report.shapes.at(0).figures.creases > 0);
    CHECK(findingOf(report, "Constructed", FindingKind::MissingDerivative) != nullptr);
    CHECK(findingOf(report, "Fading", FindingKind::NoSurface) != nullptr);
    CHECK(findingOf(report, "Cubed", FindingKind::VanishingNormal) != nullptr);
}

TEST_CASE("the showpieces pass") {
    const std::string file = GENERATE("gear.slang", "octopus.slang", "sponge.slang");
    const CheckReport report = check(test::context(), {test::sourcePath("examples") / file}, {.variants = 2});
    INFO(toText(report));
    CHECK(report.passed());
}

} // namespace
} // namespace isograd
