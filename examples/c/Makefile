# PKG_CONFIG_PATH=PREFIX/lib64/pkgconfig make [LIBRARY=mqic]

LIBRARY ?= mqm
CFLAGS ?= -O2 -Wall -Wextra
CPPFLAGS += $(shell pkg-config --cflags quoin-$(LIBRARY))
LDLIBS += $(shell pkg-config --libs quoin-$(LIBRARY))

programs = put get browse request respond

all: $(programs)
$(programs): %: %.o common.o
$(programs:=.o) common.o: common.h

clean:
	$(RM) $(programs) *.o

.PHONY: all clean
