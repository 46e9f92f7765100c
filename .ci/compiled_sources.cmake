# Writes the sources of ccc::compiled into a folder, for a compiler that is called by hand.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Targets.cmake)
ccc_write_compiled(${include_dir} ${folder})
