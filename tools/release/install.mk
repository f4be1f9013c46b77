# make install: the command and its man page, the library, its header and a pkg-config file.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man

.PHONY: install uninstall

fill_in = sed 's|@VERSION@|$(VERSION)|; s|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|'

install: build/wolfmodel build/libwolfmodel.so
	@$(fill_in) tools/release/wolfmodel.pc.in | install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/wolfmodel.pc"
	@$(fill_in) native/cli/wolfmodel.1 | install -D -m 644 /dev/stdin "$(DESTDIR)$(MANDIR)/man1/wolfmodel.1"
	install -D build/wolfmodel "$(DESTDIR)$(BINDIR)/wolfmodel"
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" $(HEADER)
	install -m 644 build/libwolfmodel.so "$(DESTDIR)$(LIBDIR)/libwolfmodel.so.$(VERSION)"
	ln -sf libwolfmodel.so.$(VERSION) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libwolfmodel.so"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/wolfmodel" "$(DESTDIR)$(MANDIR)/man1/wolfmodel.1"
	rm -f "$(DESTDIR)$(INCLUDEDIR)/wolfmodel.h"
	rm -f $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",libwolfmodel.so $(SONAME) libwolfmodel.so.$(VERSION) pkgconfig/wolfmodel.pc)
