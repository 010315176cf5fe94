cmake_minimum_required(VERSION 3.22)
project(tvmscript VERSION 0.1.0 LANGUAGES CXX)

set(TVMSCRIPT_SANITIZE "" CACHE STRING "Build for a sanitizer: address, thread or fuzzer")
option(TVMSCRIPT_STATIC "Link the programs statically, which halves their start-up time" ON)
option(TVMSCRIPT_PYTHON "Build the Python package in python/, which needs nanobind" OFF)
option(TVMSCRIPT_NOTICES "Put the licence notices of Debian's libraries into the wheel" OFF)
option(TVMSCRIPT_TESTS "Build the tests" ON)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Grammar.cmake)
include(cmake/Targets.cmake)

tvmscript_layer(base PUBLIC tvmscript_fmt PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
tvmscript_layer(syntax USES base PRIVATE tvmscript_antlr PkgConfig::re2)
tvmscript_layer(extract USES syntax PRIVATE nlohmann_json::nlohmann_json)
tvmscript_layer(format USES syntax)
tvmscript_layer(ir USES base)
tvmscript_layer(arith USES ir)
tvmscript_layer(dialect USES arith PRIVATE nlohmann_json::nlohmann_json)
tvmscript_layer(build USES dialect)
tvmscript_layer(json USES dialect PRIVATE nlohmann_json::nlohmann_json)
tvmscript_layer(verify USES dialect)
tvmscript_layer(print USES json verify PRIVATE PkgConfig::re2)
tvmscript_layer(te USES build TESTS_USE print)
tvmscript_layer(eval USES syntax build verify json PRIVATE nlohmann_json::nlohmann_json TESTS_USE print)
tvmscript_layer(lint USES eval PRIVATE PkgConfig::re2)
tvmscript_layer(migrate USES eval)
tvmscript_layer(assist USES eval)
tvmscript_layer(compare USES print PRIVATE nlohmann_json::nlohmann_json TESTS_USE eval)
tvmscript_layer(graph USES print)
tvmscript_layer(workspace USES extract lint format compare
  PRIVATE nlohmann_json::nlohmann_json tvmscript_toml Threads::Threads)
tvmscript_layer(library USES migrate workspace graph)
tvmscript_layer(server USES assist workspace PRIVATE nlohmann_json::nlohmann_json)

tvmscript_grammar(tvmscript_syntax PythonParser)

tvmscript_program(tvmscript tools/cli USES migrate server workspace graph PRIVATE CLI11::CLI11)
tvmscript_program(parse_probe tools/parse_probe USES syntax)
tvmscript_program(print_probe tools/print_probe USES eval print)
tvmscript_program(library_probe tools/library_probe USES library)

tvmscript_tests(files lint format print json)
tvmscript_tests(fuzz)

if(TVMSCRIPT_TESTS)
  include(cmake/Fuzzing.cmake)
  target_link_libraries(files_test PRIVATE invariants)
  target_link_libraries(fuzz_test PRIVATE invariants)

  add_executable(objects_example examples/objects.cc)
  target_link_libraries(objects_example PRIVATE tvmscript_library)
  add_test(NAME objects_example COMMAND objects_example)
  set_tests_properties(objects_example PROPERTIES PASS_REGULAR_EXPRESSION "0, 127.*128,.* = i\n")
endif()

if(TVMSCRIPT_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/.venv/bin/pytest)
  add_test(NAME editor
    COMMAND ${CMAKE_COMMAND} -E env TVMSCRIPT=$<TARGET_FILE:tvmscript> PYTHONDONTWRITEBYTECODE=1
            ${PROJECT_SOURCE_DIR}/.venv/bin/pytest -q -p no:cacheprovider
            ${PROJECT_SOURCE_DIR}/tests/editor)
endif()

# Python itself is not built for the sanitizers.
if(TVMSCRIPT_PYTHON AND NOT TVMSCRIPT_SANITIZE)
  include(cmake/Python.cmake)
endif()

find_package(Python3 3.8...<3.14 COMPONENTS Interpreter)
if(TVMSCRIPT_TESTS AND Python3_FOUND)
  add_test(NAME compare_cpython
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/compare_cpython.py
            --probe $<TARGET_FILE:parse_probe> --this-python --corruptions 5000)
  file(GLOB cli_tests CONFIGURE_DEPENDS tests/cli/*_test.py)
  foreach(test IN LISTS cli_tests)
    cmake_path(GET test STEM name)
    add_test(NAME ${name} COMMAND Python3::Interpreter ${test} $<TARGET_FILE:tvmscript>)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT TVMSCRIPT_SANITIZED=$<BOOL:${TVMSCRIPT_SANITIZE}>)
  endforeach()
  # Under the sanitizers a program takes long, so there are fewer.
  add_test(NAME generate_programs
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/generate_programs.py programs
            --count $<IF:$<BOOL:${TVMSCRIPT_SANITIZE}>,50,250>)
  add_test(NAME generated_programs COMMAND files_test --generated programs --gtest_brief=1)
  set_tests_properties(generate_programs PROPERTIES FIXTURES_SETUP programs)
  set_tests_properties(generated_programs PROPERTIES FIXTURES_REQUIRED programs)
endif()

include(cmake/Install.cmake)
