# CMake builds the whole shared object, since only it knows what Kokkos needs.
all:
	CXX="`"$(R_HOME)/bin/R" CMD config CXX20`" cmake -S ../tools -B build -DCMAKE_BUILD_TYPE=Release "-DR_INCLUDE_DIR=$(R_INCLUDE_DIR)" \
	  "-DCPP11_INCLUDE_DIR=`"$(R_HOME)/bin/Rscript" -e 'cat(system.file("include", package = "cpp11"))'`" $(CCC_CMAKE_ARGS)
	cmake --build build --parallel 2 --target ccckokkos
	cp build/ccckokkos.so .
	rm -rf build

clean:
	rm -rf build ccckokkos.so
