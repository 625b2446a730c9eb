EXTRA_DIST += examples/kernels
