# One function for each kind of target.

function(tvmscript_sources variable folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# The program `<name>_test` from tests/<name>. The other arguments name layers.
function(tvmscript_tests name)
  set(layers ${ARGN})
  list(TRANSFORM layers PREPEND tvmscript_)
  tvmscript_sources(tests tests/${name})
  if(TVMSCRIPT_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_include_directories(${name}_test PRIVATE tests)
    target_compile_definitions(${name}_test PRIVATE TVMSCRIPT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_compile_options(${name}_test PRIVATE -O0)  # Optimising assertions only slows the build.
    target_link_libraries(${name}_test PRIVATE ${layers} GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test)
  endif()
endfunction()

# The library `tvmscript_<name>` from src/<name>, and its tests.
# USES and TESTS_USE name other layers; PUBLIC and PRIVATE name libraries.
function(tvmscript_layer name)
  cmake_parse_arguments(ARG "" "" "USES;TESTS_USE;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND tvmscript_)
  set(library tvmscript_${name})
  # An installed layer finds its libraries anew; see tvmscript-config.cmake.in.
  list(TRANSFORM ARG_PUBLIC REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
  list(TRANSFORM ARG_PRIVATE REPLACE ".+" "$<BUILD_INTERFACE:\\0>")

  tvmscript_sources(sources src/${name})
  add_library(${library} STATIC ${sources})
  target_include_directories(${library}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
  target_link_libraries(${library} PUBLIC ${ARG_USES} ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY TVMSCRIPT_LAYERS ${library})

  tvmscript_tests(${name} ${name} ${ARG_TESTS_USE})
endfunction()

# The program bin/<name> from the sources in `folder`.
function(tvmscript_program name folder)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_USES PREPEND tvmscript_)
  tvmscript_sources(sources ${folder})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_compile_definitions(${name} PRIVATE TVMSCRIPT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${ARG_USES} ${ARG_PRIVATE})
  if(TVMSCRIPT_STATIC)
    # A static program registers its unwinding tables at start, and sorts them at its first throw,
    # which takes 4 ms. With those calls left unresolved, it uses the linker's index instead.
    target_link_options(${name} PRIVATE -static
      LINKER:--eh-frame-hdr,--wrap=__register_frame_info,--wrap=__deregister_frame_info)
  endif()
endfunction()
