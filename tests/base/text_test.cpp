#include "base/text.h"

#include <catch2/catch.hpp>

using namespace isograd;

TEST_CASE("a slip gets the nearest name, and anything else the whole list") {
    const std::vector<std::string> names = {"radius", "height", "a", "b"};
    CHECK(didYouMean("raduis", names) == "; did you mean 'radius'?");
    CHECK(didYouMean("HEIGHT", names) == "; did you mean 'height'?");
    CHECK(didYouMean("c", names) == "; expected one of: radius, height, a, b");
    CHECK(didYouMean("colour", names) == "; expected one of: radius, height, a, b");
    CHECK(didYouMean("radius", {}).empty());
}

TEST_CASE("base64 gives the test vectors of RFC 4648") {
    CHECK(base64("").empty());
    CHECK(base64("f") == "Zg==");
    CHECK(base64("fo") == "Zm8=");
    CHECK(base64("foobar") == "Zm9vYmFy");
    CHECK(base64("\xFF\xFE") == "//4=");
}

TEST_CASE("markup in text stays text") {
    CHECK(escapeHtml("<a b=\"&'\">") == "&lt;a b=&quot;&amp;&#39;&quot;&gt;");
}
