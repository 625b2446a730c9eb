# Rules for GNU make. After `include flixsched.mk`, NAME.flix.s is the schedule of NAME.s or NAME.S.
FLIXSCHED ?= flixsched
FLIXSCHEDFLAGS ?= -O2

%.flix.s: %.s
	$(FLIXSCHED) schedule $(FLIXSCHEDFLAGS) -o $@ $<

%.flix.s: %.S
	$(FLIXSCHED) schedule $(FLIXSCHEDFLAGS) $(filter -I% -D%,$(CPPFLAGS)) -o $@ $<

# `make NAME.fresh` fails if a committed NAME.flix.s is not what NAME.s gives today.
%.fresh: %.s
	$(FLIXSCHED) schedule --check $(FLIXSCHEDFLAGS) -o $*.flix.s $<
