#include "base/error.h"
#include "cli/command.h"

#include <cstdio>

int main(int, char**) {
    return 0;
}
