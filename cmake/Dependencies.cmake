# Finds the libraries. Nothing is vendored; tools/setup installs them.

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

# Debian's archives are not position-independent, so a module takes the shared libraries.
set(in_module $<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>)

if(TVMSCRIPT_STATIC)
  find_library(ANTLR_ARCHIVE libantlr4-runtime.a)
  find_library(RE2_ARCHIVE libre2.a)
  if(ANTLR_ARCHIVE AND RE2_ARCHIVE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set_target_properties(PkgConfig::re2 PROPERTIES INTERFACE_LINK_LIBRARIES
      "$<IF:${in_module},${pkgcfg_lib_re2_re2},${RE2_ARCHIVE}>")
  else()
    message(STATUS "No static ANTLR runtime or re2 here: linking dynamically")
    set(TVMSCRIPT_STATIC OFF)
  endif()
endif()

find_package(fmt 9 REQUIRED)
if(TVMSCRIPT_STATIC AND fmt_VERSION VERSION_LESS 10)
  # Debian has no archive of fmt, and its header-only form slows the compilation of every file.
  add_library(tvmscript_fmt STATIC cmake/fmt_archive.cc)
  target_include_directories(tvmscript_fmt SYSTEM PUBLIC
    $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  add_library(tvmscript_fmt INTERFACE)
  target_link_libraries(tvmscript_fmt INTERFACE
    $<IF:$<BOOL:${TVMSCRIPT_STATIC}>,fmt::fmt-header-only,fmt::fmt>)
endif()

# Only its headers: Debian has no archive of it, and one file includes it.
find_package(tomlplusplus 3 REQUIRED)
add_library(tvmscript_toml INTERFACE)
target_include_directories(tvmscript_toml SYSTEM INTERFACE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)

# Some distributions of the ANTLR runtime have no CMake configuration.
find_path(ANTLR_INCLUDE antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR_LIBRARY antlr4-runtime REQUIRED)
add_library(tvmscript_antlr INTERFACE)
target_include_directories(tvmscript_antlr SYSTEM INTERFACE ${ANTLR_INCLUDE})
target_link_libraries(tvmscript_antlr INTERFACE
  $<IF:$<AND:$<BOOL:${TVMSCRIPT_STATIC}>,$<NOT:${in_module}>>,${ANTLR_ARCHIVE},${ANTLR_LIBRARY}>)
if(EXISTS ${ANTLR_INCLUDE}/support/guid.h)  # Runtimes before 4.10.
  set(ANTLR_OLD_RUNTIME ON)
  target_include_directories(tvmscript_antlr BEFORE INTERFACE cmake/old_antlr)
  target_compile_options(tvmscript_antlr INTERFACE -fno-char8_t)
  target_link_libraries(tvmscript_antlr INTERFACE uuid)
endif()

if(TVMSCRIPT_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
endif()
