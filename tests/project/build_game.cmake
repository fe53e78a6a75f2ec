# Builds and runs game/ in a temporary folder, as a user would. WAY is "subdirectory", which takes
# Vitrine from SOURCE_DIR, or "installed", which first installs it from BUILD_DIR.
cmake_minimum_required(VERSION 3.22)

set(temporary $ENV{TMPDIR} $ENV{TEMP} /tmp)
list(GET temporary 0 temporary)
string(RANDOM LENGTH 12 suffix)
set(work "${temporary}/vitrine game ${suffix}")

function(fail why)
  file(REMOVE_RECURSE ${work})
  message(FATAL_ERROR "${why}")
endfunction()

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} RESULT_VARIABLE status
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0)
    fail("${ARGN}: ${status}\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(COPY ${CMAKE_CURRENT_LIST_DIR}/game DESTINATION ${work})
set(configure ${CMAKE_COMMAND} -S game -B build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER})
if(WAY STREQUAL "subdirectory")
  # Searches see only an empty folder, as on a machine that has nothing but a compiler.
  run(${configure} -DVITRINE_CHECKOUT=${SOURCE_DIR} -DVITRINE_WERROR=ON
      "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti" -DCMAKE_FIND_ROOT_PATH=${work}/nothing
      -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
      -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY)
else()
  run(${CMAKE_COMMAND} --install ${BUILD_DIR} --prefix ${work}/staged)
  file(RENAME ${work}/staged ${work}/moved)
  run(${configure} -DCMAKE_PREFIX_PATH=${work}/moved "-DCMAKE_CXX_FLAGS=${FLAGS}")
endif()

run(${CMAKE_COMMAND} --build build --parallel 2)
run(${work}/build/game)
if(NOT output STREQUAL "1000 entities, ship at 6\n")
  fail("the game printed: ${output}")
endif()

run(${CMAKE_COMMAND} --install build --prefix ${work}/game-prefix)
if(EXISTS ${work}/game-prefix)
  fail("installing the game installed parts of Vitrine")
endif()
file(REMOVE_RECURSE ${work})
