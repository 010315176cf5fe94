# The fuzzers' targets: as a test of their past finds, and as the libFuzzer program of tools/fuzz.

add_library(invariants STATIC
  tests/invariants/conversation.cc tests/invariants/documents.cc tests/invariants/fuzz_targets.cc
  tests/invariants/scripts.cc tests/invariants/views.cc)
target_include_directories(invariants PUBLIC tests
  PRIVATE $<TARGET_PROPERTY:tvmscript_syntax,INCLUDE_DIRECTORIES>)
target_link_libraries(invariants
  PUBLIC tvmscript_lint tvmscript_format tvmscript_print tvmscript_migrate GTest::gtest
  PRIVATE tvmscript_graph tvmscript_server nlohmann_json::nlohmann_json)

# Every build compiles these, so that the compiler and the linter keep them in order.
add_library(fuzzer_entry OBJECT tools/fuzzer/main.cc tools/fuzzer/mutation.cc)
target_link_libraries(fuzzer_entry PUBLIC invariants)

if(TVMSCRIPT_SANITIZE STREQUAL "fuzzer")
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(invariants PRIVATE -O0)
  target_compile_options(fuzzer_entry PRIVATE -O0)
endif()
