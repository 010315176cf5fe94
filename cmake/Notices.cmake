# Puts the licence notices of the third-party code in a wheel into its `dist-info/licenses`. They
# come from the packages that it is built with, so a missing one stops the build.

set(notices ${PROJECT_BINARY_DIR}/notices)
file(REMOVE_RECURSE ${notices})
file(MAKE_DIRECTORY ${notices})

# Debian's notice of `package`, and the standard licences that it refers to.
function(tvmscript_debian_notice name package)
  set(copyright /usr/share/doc/${package}/copyright)
  if(NOT EXISTS ${copyright})
    message(FATAL_ERROR "The wheel needs the licence notice of ${name}, but ${copyright} is missing")
  endif()
  file(COPY_FILE ${copyright} ${notices}/${name}.txt)
  file(READ ${copyright} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" licences "${text}")
  foreach(licence IN LISTS licences)
    cmake_path(GET licence FILENAME title)
    file(MAKE_DIRECTORY ${notices}/common-licenses)
    file(COPY_FILE ${licence} ${notices}/common-licenses/${title})
  endforeach()
endfunction()

tvmscript_debian_notice(antlr4-runtime libantlr4-runtime-dev)
tvmscript_debian_notice(cli11 libcli11-dev)
tvmscript_debian_notice(fmt libfmt-dev)
tvmscript_debian_notice(nlohmann-json nlohmann-json3-dev)
tvmscript_debian_notice(re2 libre2-dev)
tvmscript_debian_notice(tomlplusplus libtomlplusplus-dev)
if(ANTLR_OLD_RUNTIME)
  tvmscript_debian_notice(libuuid uuid-dev)
endif()
if(TVMSCRIPT_STATIC)
  tvmscript_debian_notice(gcc-runtime libstdc++6)
  tvmscript_debian_notice(glibc libc6-dev)
endif()

file(COPY_FILE ${nanobind_package}-${nanobind_VERSION}.dist-info/licenses/LICENSE
  ${notices}/nanobind.txt)
# nanobind includes this library, whose notice is the first comment of its header.
file(READ ${nanobind_package}/ext/robin_map/include/tsl/robin_map.h header)
string(FIND "${header}" "*/" length)
string(SUBSTRING "${header}" 0 ${length} comment)
file(WRITE ${notices}/robin-map.txt "${comment}*/\n")

install(DIRECTORY ${notices}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT python)
