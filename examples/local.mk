exampledir = $(docdir)/examples
dist_example_DATA = \
	examples/Flixsched.cmake \
	examples/flixsched.mk \
	examples/github-actions.yml \
	examples/kernels/dot_i8.s \
	examples/kernels/saxpy_f32.s \
	examples/schedule_files.c
dist_example_SCRIPTS = examples/pre-commit
EXTRA_DIST += examples/kernels
