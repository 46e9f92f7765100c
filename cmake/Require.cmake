# ccc_require(<package> ...) finds a package by the first of three routes that works:
#   1. an installed copy;
#   2. the upstream release (URL, SHA256, OPTIONS), unless CCC_OFFLINE is set;
#   3. Debian's binary packages (DEBIAN_PACKAGES) or its source package (DEBIAN_SOURCE, DEBIAN_SHA256,
#      DEBIAN_SUBDIR, DEBIAN_OPTIONS), through the machine's own apt mirror.
# Routes 2 and 3 fill a prefix under CCC_CACHE_DIR, which CCC_<package>_PREFIX then names.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/Apt.cmake)

option(CCC_OFFLINE "Never download from upstream. The environment variable of this name does the same." OFF)
set(CCC_CACHE_DIR "${CMAKE_BINARY_DIR}/ccc-cache" CACHE PATH "Downloaded and built dependencies")

function(_ccc_run log)
  execute_process(COMMAND ${ARGN} OUTPUT_FILE ${log} ERROR_FILE ${log} RESULT_VARIABLE failed)
  if(failed)
    file(READ ${log} output)
    message(FATAL_ERROR "Building a dependency failed:\n${output}")
  endif()
endfunction()

function(_ccc_build archive subdir prefix)
  set(work ${prefix}.work)
  file(REMOVE_RECURSE ${work})
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${work}/source PATTERNS "*/${subdir}*")
  file(GLOB top ${work}/source/*)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  _ccc_run(${work}/log ${CMAKE_COMMAND} -S ${top}/${subdir} -B ${work}/build -G ${CMAKE_GENERATOR}
           -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
           "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20
           -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DCMAKE_INSTALL_PREFIX=${prefix}
           -DCMAKE_INSTALL_LIBDIR=lib ${ARGN})
  _ccc_run(${work}/log ${CMAKE_COMMAND} --build ${work}/build --config Release --parallel ${cores} --target install)
  file(REMOVE_RECURSE ${work})
endfunction()

# Sets `result` to why the archive is not there, or to nothing.
function(_ccc_download url sha256 archive result)
  set(${result} "" PARENT_SCOPE)
  if(CCC_OFFLINE OR "$ENV{CCC_OFFLINE}")
    set(${result} "skipped, as CCC_OFFLINE is set" PARENT_SCOPE)
  elseif(NOT EXISTS ${archive})
    file(DOWNLOAD ${url} ${archive}.part STATUS status INACTIVITY_TIMEOUT 20 TLS_VERIFY ON)
    list(POP_FRONT status failed)
    if(NOT failed)
      file(SHA256 ${archive}.part actual)
      set(status "its SHA-256 is ${actual}, not ${sha256}")
    endif()
    if(actual STREQUAL sha256)
      file(RENAME ${archive}.part ${archive})
    else()
      file(REMOVE ${archive}.part)
      set(${result} "${url}: ${status}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(_ccc_provide package)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "URL;SHA256;DEBIAN_SOURCE;DEBIAN_SHA256;DEBIAN_SUBDIR;ADVICE"
                        "OPTIONS;DEBIAN_OPTIONS;DEBIAN_PACKAGES")
  string(SHA256 key "${ARGN};${CMAKE_CXX_COMPILER};${CMAKE_CXX_COMPILER_VERSION};${CMAKE_CXX_FLAGS}")
  string(SUBSTRING ${key} 0 12 key)
  set(prefix ${CCC_CACHE_DIR}/${package}-${key})
  set(CCC_${package}_PREFIX ${prefix} CACHE INTERNAL "")
  file(LOCK ${CCC_CACHE_DIR} DIRECTORY GUARD FUNCTION)
  if(EXISTS ${prefix}.done)
    return()
  endif()
  file(REMOVE_RECURSE ${prefix})

  set(archive ${CCC_CACHE_DIR}/downloads/${package}-${arg_SHA256}.tar.gz)
  _ccc_download(${arg_URL} ${arg_SHA256} ${archive} upstream_failure)
  set(debian_failure "")
  if(NOT upstream_failure)
    message(STATUS "ccc: building ${package} from ${arg_URL}")
    _ccc_build(${archive} "" ${prefix} ${arg_OPTIONS})
  elseif(arg_DEBIAN_SOURCE)
    message(STATUS "ccc: building ${package} from Debian's source package ${arg_DEBIAN_SOURCE}")
    ccc_apt_source(${arg_DEBIAN_SOURCE} ${arg_DEBIAN_SHA256} archive debian_failure)
    if(NOT debian_failure)
      _ccc_build(${archive} ${arg_DEBIAN_SUBDIR}/ ${prefix} ${arg_OPTIONS} ${arg_DEBIAN_OPTIONS})
    endif()
  elseif(arg_DEBIAN_PACKAGES)
    message(STATUS "ccc: unpacking ${package} from Debian's packages")
    ccc_apt_unpack("${arg_DEBIAN_PACKAGES}" ${prefix} debian_failure)
  else()
    set(debian_failure "it has no package that would do")
  endif()

  if(debian_failure)
    unset(CCC_${package}_PREFIX CACHE)
    if(NOT arg_ADVICE)
      list(GET arg_DEBIAN_PACKAGES 0 name)
      set(arg_ADVICE "Install it (on Debian: ${name}), or set ${package}_ROOT to its prefix.")
    endif()
    message(FATAL_ERROR "${package} is not installed, and could not be fetched.\n"
                        "  Upstream: ${upstream_failure}\n  Debian: ${debian_failure}\n${arg_ADVICE}")
  endif()
  file(TOUCH ${prefix}.done)
endfunction()

# A macro, so that the package's variables reach the caller.
macro(ccc_require package)
  if(NOT CCC_${package}_PREFIX)
    find_package(${package} QUIET GLOBAL)
  endif()
  if(CCC_${package}_PREFIX OR NOT ${package}_FOUND)
    _ccc_provide(${package} ${ARGN})
    set(${package}_ROOT ${CCC_${package}_PREFIX} ${CCC_${package}_PREFIX}/usr)
    find_package(${package} REQUIRED GLOBAL)
  endif()
endmacro()
