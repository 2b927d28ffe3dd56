#include "support/support.h"

namespace isograd::test {

Context& context() {
    // Never destroyed: by the time that statics are, the validation layers may have gone.
    static auto* shared = new Context({.validate = true});
    return *shared;
}

} // namespace isograd::test
