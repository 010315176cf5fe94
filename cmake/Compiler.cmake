# The language standard, warnings, optimisation, sanitizers and the compiler cache.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The program and the Python module share one set of objects. Hidden symbols keep calls direct.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# `ir::Make` lets the fields that a caller leaves out keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-missing-braces>)
if(TVMSCRIPT_SANITIZE)
  # Unoptimised code compiles several times faster under the sanitizers, and keeps its assertions.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
  if(TVMSCRIPT_SANITIZE STREQUAL "address")
    set(sanitizers address,undefined)
  elseif(TVMSCRIPT_SANITIZE STREQUAL "thread")
    set(sanitizers thread)
  elseif(TVMSCRIPT_SANITIZE STREQUAL "fuzzer")
    set(sanitizers address,undefined,fuzzer-no-link)
    # Our mutations change trees, so the values that the code compares would guide none.
    set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -fno-sanitize-coverage=trace-cmp")
  else()
    message(FATAL_ERROR "TVMSCRIPT_SANITIZE must be address, thread or fuzzer")
  endif()
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${sanitizers})
  add_compile_definitions(TVMSCRIPT_SANITIZED)
  set(TVMSCRIPT_STATIC OFF)
else()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths in the cache's keys let other checkouts and build folders share the results.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()
