# isograd_layer(NAME [ABOVE layer...] [PUBLIC library...] [PRIVATE library...])
#
# Makes the library isograd_NAME from the sources in host/NAME. host/ itself is on no include path: each
# layer offers a folder that holds only a link to it. So "gpu/device.h" is found by the layers above gpu, and no others.
function(isograd_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ABOVE;PUBLIC;PRIVATE")
    list(TRANSFORM arg_ABOVE PREPEND isograd_)
    isograd_layer_headers(${name} headers)

    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/host/${name}/*.cpp)
    # A project that wants only the library builds only the layers under that.
    add_library(isograd_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(isograd_${name} PUBLIC ${headers})
    target_link_libraries(isograd_${name} PUBLIC ${arg_ABOVE} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Sets `result` to an include folder in which only host/NAME is visible.
function(isograd_layer_headers name result)
    set(folder ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/host/${name} ${folder}/${name} SYMBOLIC)
    set(${result} ${folder} PARENT_SCOPE)
endfunction()

# isograd_client(TARGET FOLDER)
#
# Links the library's code into a target that sees only include/isograd and its own host/FOLDER.
function(isograd_client target folder)
    add_library(${target}_links INTERFACE)
    target_link_libraries(${target}_links INTERFACE $<LINK_ONLY:isograd_api>)
    target_link_libraries(${target} PRIVATE isograd_public_headers ${target}_links)
    isograd_layer_headers(${folder} headers)
    target_include_directories(${target} PUBLIC ${headers})
endfunction()
