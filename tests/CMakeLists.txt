# Each folder that holds *_test.cpp files is one Catch2 program, test_<folder>. A folder named after a layer links that
# layer and what `support` needs; any other folder links `api` and all below it.

# Optimising Catch2's macros takes longer than it saves.
add_compile_options(-Og)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC isograd_program isograd_io Catch2::Catch2)
set_property(SOURCE support/main.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # It configures Catch2's header.
set(ISOGRAD_TEST_CACHE ${PROJECT_BINARY_DIR}/test-cache CACHE PATH "Where the tests keep compiled kernels")
set_property(SOURCE support/folders.cpp PROPERTY COMPILE_DEFINITIONS
    ISOGRAD_SOURCE_DIR="${PROJECT_SOURCE_DIR}" ISOGRAD_BINARY_DIR="${PROJECT_BINARY_DIR}"
    ISOGRAD_TEST_CACHE="${ISOGRAD_TEST_CACHE}")

file(GLOB folders CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM folders REPLACE "^.*/([^/]+)/[^/]+$" "\\1")
list(REMOVE_DUPLICATES folders)

# These judge what the device computes. The rest test the host, so the sanitizer build runs them; `cli` covers the host's
# part in these.
set(device_folders check diff optimize render shading shaders solids tensors triangles)
add_custom_target(host_tests)

foreach(folder IN LISTS folders)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE test_support)
    if(TARGET isograd_${folder} AND NOT folder STREQUAL "cli")
        target_link_libraries(test_${folder} PRIVATE isograd_${folder})
    else()
        target_link_libraries(test_${folder} PRIVATE isograd_api)
    endif()
    add_test(NAME ${folder} COMMAND test_${folder})
    set_tests_properties(${folder} PROPERTIES TIMEOUT 1800)
    if(folder IN_LIST device_folders)
        set_tests_properties(${folder} PROPERTIES COST 100) # The longest start first.
    else()
        set_tests_properties(${folder} PROPERTIES LABELS host)
        add_dependencies(host_tests test_${folder})
    endif()
endforeach()

target_link_libraries(test_export PRIVATE isograd_mesh)
target_link_libraries(test_linking PRIVATE isograd_diff)
target_link_libraries(test_viewer PRIVATE isograd_api)

add_executable(reverse_cost benchmark/reverse_cost.cpp)
target_link_libraries(reverse_cost PRIVATE isograd_diff)

add_executable(moving_picture benchmark/moving_picture.cpp)
target_link_libraries(moving_picture PRIVATE isograd_api)

add_executable(new_combination benchmark/new_combination.cpp)
target_link_libraries(new_combination PRIVATE isograd_api)

if(TARGET test_cli)
    add_subdirectory(cli/failing_layer)
    add_dependencies(test_cli isograd_cli failing_layer)
    find_package(GIF REQUIRED)
    target_link_libraries(test_cli PRIVATE GIF::GIF)
    add_dependencies(test_viewer isograd_cli)
endif()

if(ISOGRAD_BUILD_PROGRAM)
    add_test(NAME type_reference COMMAND python3 ${PROJECT_SOURCE_DIR}/tools/document_types.py --check
        $<TARGET_FILE:isograd_cli>)
    set_tests_properties(type_reference PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${ISOGRAD_TEST_CACHE})
endif()

if(ISOGRAD_BUILD_PYTHON)
    set(python env PYTHONPATH=${PROJECT_BINARY_DIR}/python:${ISOGRAD_NANOBIND_DIR} PYTHONDONTWRITEBYTECODE=1
        XDG_CACHE_HOME=${ISOGRAD_TEST_CACHE} ${Python_EXECUTABLE})
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/python)
    add_test(NAME python COMMAND ${python} -m pytest -q ${folder} --ignore ${folder}/torch)
    add_test(NAME torch CONFIGURATIONS Full COMMAND ${python} -m pytest -q ${folder}/torch)
    add_test(NAME python_stub COMMAND ${python} ${folder}/stub.py --check)
    add_custom_target(python_stub COMMAND ${python} ${folder}/stub.py DEPENDS _core)
    add_test(NAME wheel CONFIGURATIONS Full COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/wheel ${PROJECT_SOURCE_DIR}
        ${Python_EXECUTABLE} ${ISOGRAD_DOWNLOAD_DIR} ${CMAKE_CXX_COMPILER})
    set_tests_properties(python torch wheel PROPERTIES TIMEOUT 1800 ENVIRONMENT XDG_CACHE_HOME=${ISOGRAD_TEST_CACHE})
    # They use its kernels.
    set_tests_properties(python torch PROPERTIES DEPENDS api)
endif()

# The slow tests, which `./dev test --full` adds. The sanitizer build comes last, and finds its kernels in the cache.
if(ISOGRAD_INSTALL AND ISOGRAD_BUILD_PROGRAM)
    add_test(NAME package CONFIGURATIONS Full COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${PROJECT_BINARY_DIR})
    add_test(NAME fetch_content CONFIGURATIONS Full COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/fetch_content
        ${PROJECT_SOURCE_DIR} ${ISOGRAD_SLANG_LIBRARY})
    set_tests_properties(package fetch_content PROPERTIES TIMEOUT 1800 ENVIRONMENT XDG_CACHE_HOME=${ISOGRAD_TEST_CACHE})
endif()
if(ISOGRAD_BUILD_PROGRAM)
    # An outside library judges the meshes, and SlangPy runs its example, in a Python environment of their own.
    set(environment ${PROJECT_BINARY_DIR}/test-venv)
    add_test(NAME python_environment CONFIGURATIONS Full COMMAND sh -c
        [[python3 -m venv "$0" && "$0/bin/pip" install --quiet --requirement "$1"]]
        ${environment} ${PROJECT_SOURCE_DIR}/third_party/test-requirements.txt)
    add_test(NAME mesh_read_back CONFIGURATIONS Full COMMAND ${environment}/bin/python
        ${CMAKE_CURRENT_SOURCE_DIR}/mesh/read_back.py $<TARGET_FILE:isograd_cli> ${PROJECT_SOURCE_DIR}/examples)
    add_test(NAME slangpy CONFIGURATIONS Full COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/export/with_new_lavapipe
        ${PROJECT_BINARY_DIR}/lavapipe ${environment}/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/export/slangpy_example.py)
    set_tests_properties(python_environment PROPERTIES FIXTURES_SETUP python)
    set_tests_properties(mesh_read_back slangpy PROPERTIES FIXTURES_REQUIRED python TIMEOUT 1800
        ENVIRONMENT XDG_CACHE_HOME=${ISOGRAD_TEST_CACHE})
    set_tests_properties(slangpy PROPERTIES FIXTURES_REQUIRED "python;lavapipe")
endif()
if(ISOGRAD_BUILD_PROGRAM)
    add_test(NAME new_headers CONFIGURATIONS Full COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/package/new_headers.py
        ${PROJECT_BINARY_DIR})
    set_tests_properties(new_headers PROPERTIES RESOURCE_LOCK micromamba TIMEOUT 900)
endif()
add_test(NAME mpi CONFIGURATIONS Full COMMAND test_farm [mpi])
set_tests_properties(mpi PROPERTIES TIMEOUT 900)
add_test(NAME oidn CONFIGURATIONS Full COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shading/with_oidn ${PROJECT_BINARY_DIR}/oidn
    $<TARGET_FILE:test_shading> [oidn])
add_test(NAME manual CONFIGURATIONS Full COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/shading/with_oidn ${PROJECT_BINARY_DIR}/oidn
    python3 ${CMAKE_CURRENT_SOURCE_DIR}/docs/follow.py $<TARGET_FILE:isograd_cli>)
set_tests_properties(oidn manual PROPERTIES RESOURCE_LOCK micromamba TIMEOUT 1800
    ENVIRONMENT XDG_CACHE_HOME=${ISOGRAD_TEST_CACHE})
add_test(NAME videos CONFIGURATIONS Full COMMAND test_cli [ffmpeg])
# The newer lavapipe takes a third of the time. `./dev test --full` runs new_FOLDER in place of FOLDER. The host's
# tests still render and take derivatives on the system's own, and so do those of its limit on loops.
set(on_new_lavapipe ${CMAKE_CURRENT_SOURCE_DIR}/export/with_new_lavapipe ${PROJECT_BINARY_DIR}/lavapipe)
add_test(NAME new_lavapipe CONFIGURATIONS Full COMMAND ${on_new_lavapipe} true)
set_tests_properties(new_lavapipe PROPERTIES FIXTURES_SETUP lavapipe RESOURCE_LOCK micromamba)
foreach(folder render solids)
    add_test(NAME limit_${folder} CONFIGURATIONS Full COMMAND test_${folder} [limit])
endforeach()
foreach(folder IN LISTS device_folders)
    add_test(NAME new_${folder} CONFIGURATIONS Full COMMAND ${on_new_lavapipe} $<TARGET_FILE:test_${folder}>)
    set_tests_properties(new_${folder} PROPERTIES FIXTURES_REQUIRED lavapipe TIMEOUT 1800 COST 100)
endforeach()
foreach(folder diff render)
    add_test(NAME slow_${folder} CONFIGURATIONS Full COMMAND ${on_new_lavapipe} $<TARGET_FILE:test_${folder}> [slow])
    set_tests_properties(slow_${folder} PROPERTIES FIXTURES_REQUIRED lavapipe TIMEOUT 1800 COST 100)
endforeach()
add_test(NAME examples CONFIGURATIONS Full COMMAND ${on_new_lavapipe} $<TARGET_FILE:test_shading> [examples])
set_tests_properties(examples PROPERTIES FIXTURES_REQUIRED lavapipe)
get_directory_property(earlier_tests TESTS)
add_test(NAME sanitizers CONFIGURATIONS Full COMMAND ${CMAKE_COMMAND} --workflow --preset sanitize
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(sanitizers PROPERTIES TIMEOUT 3600 RUN_SERIAL ON DEPENDS "${earlier_tests}")
