# Two programs that use isograd as a library. Copy this folder to start a project of your own.
#
#     cmake -B build -DCMAKE_PREFIX_PATH=/where/isograd/is/installed     uses an installed copy
#     cmake -B build -DISOGRAD_GIT_URL=file:///where/isograd/is/cloned   builds isograd as part of this project
cmake_minimum_required(VERSION 3.25)
project(isograd_examples CXX)

set(ISOGRAD_GIT_URL "" CACHE STRING "A git repository of isograd to build, in place of an installed copy")
set(ISOGRAD_GIT_TAG main CACHE STRING "Its branch, tag or commit")

if(ISOGRAD_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(isograd GIT_REPOSITORY ${ISOGRAD_GIT_URL} GIT_TAG ${ISOGRAD_GIT_TAG})
    FetchContent_MakeAvailable(isograd)
else()
    find_package(isograd 0.1 REQUIRED)
endif()

foreach(example gradient own_kernel)
    add_executable(${example} ${example}.cpp)
    target_link_libraries(${example} PRIVATE isograd::isograd)
endforeach()
