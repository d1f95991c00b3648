#### variables
cat > Makefile <<'END'
A = $(B) a
B := b
B += c
C ?= d
C ?= e
D != echo one; echo two
override E = forced
F = file # comment
G = a\#b \
    continued
n = A
define LINES
@echo first $1
@echo second
endef
export X = exported $(C)
undefine C
all:
	@echo '$(A)|${B}|$(C)|$D|$(E)|$(F)|$(G)|$($(n))|$$X' $$X $$F $(H) $$H
	$(call LINES,arg)
	@echo $(origin A) $(origin H) $(origin HOME) $(origin CC) $(origin no) $(origin @) $(flavor A) $(flavor B) '$(value A)' $(MAKECMDGOALS) $(MAKEFILE_LIST) $(RM)
END
make; make E=x F=cli H='h h' all; F=env make; F=env make -e; make -n
#### functions
cat > Makefile <<'END'
L = a.c src/b.c  c.h a.c
comma := ,
reverse = $(if $1,$(call reverse,$(wordlist 2,$(words $1),$1)) $(firstword $1))
$(info $(subst .c,$(comma),$L)|$(patsubst %.c,%.o,$L)|$(L:.c=.o)|$(L:src/%=%)|$(strip  a   b )|$(findstring src,$L))
$(info $(filter %.h a.c,$L)|$(filter-out %.c,$L)|$(sort $L)|$(word 2,$L)|$(wordlist 2,9,$L)|$(words $L)|$(lastword $L))
$(info $(dir $L)|$(notdir $L)|$(suffix $L x)|$(basename $L a.b/c)|$(addprefix p/,a b)|$(addsuffix .x,a b)|$(join a b c,1 2))
$(info $(if ,a,b)|$(if x,a)|$(or ,,c)|$(and a,b)|$(and a,,b)|$(foreach x,a b,[$x])|$(call reverse,1 2 3)|$(call subst,a,b,aa))
$(info $(wildcard *.txt d/* */ none)|$(notdir $(abspath x/../y) $(realpath one.txt none))|$(shell printf 'a\nb\n\n'; exit 3)|$(.SHELLSTATUS))
$(file >out,line)
$(file >>out,more)
$(info $(file <out))
define RULE
$1: ; @echo making $$@ with $2
ALL += $1
endef
$(foreach t,x y,$(eval $(call RULE,$t,$t.in)))
.DEFAULT_GOAL := all
all: $(ALL)
bad: ; $(error stopped here)
END
mkdir d; touch one.txt two.txt d/f d/.h; make; make bad 2>&1 | tail -1
#### conditionals
cat > Makefile <<'END'
A = 1
EMPTY =
ifeq ($(A),1)
  R += eq
else ifeq "$(A)" '2'
  R += two
else
  ifneq (,$(filter 3,$(A)))
    R += three
  endif
endif
ifdef EMPTY
  R += defined
endif
ifndef NONE
  R += none
endif
all:
ifeq ($(A), 1)
	@echo one
else
	@echo other
endif
	@echo $(R)
END
make; make A=2; make A=3
#### only-what-is-out-of-date-is-made
cat > Makefile <<'END'
OUT = $(patsubst src/%.in,build/%.out,$(wildcard src/*.in))
all: total
total: $(OUT) extra extra
	@echo '$@ < $< ^ $^ + $+ ? $?'
	cat $^ > $@
build/%.out: src/%.in | build
	cp $< $@ # $* $(@D) $(@F) $|
build:
	mkdir $@
.PHONY: all clean
clean: ; -rm -r build total
END
mkdir src; echo a > src/a.in; echo b > src/b.in; touch -d 2020-01-01 extra src/*; make; make; make total; make -q; echo $?; touch -d 2021-01-01 build/* total; touch -d 2022-01-01 src/b.in; make -q; echo $?; make -n; make -s; make -B -n; make -n -W extra; make clean; make clean; echo $?
#### chains-and-their-intermediate-files
cat > Makefile <<'END'
%.c: %.b ; cp $< $@
%.b: %.a ; cp $< $@
%.v %.u: %.a ; touch $*.v $*.u
x-%.c: ; @echo shortest stem $*
both: f.v f.u
s1.z s2.z: %.z: %.a ; @echo static $@ $< $*
.SUFFIXES: .p .q
.p.q: ; @echo suffix $@ $<
g1 g2 &: ; @echo grouped $@
twice:: ; @echo one
twice:: f.a ; @echo two
VPATH = lib
far: v.a ; @echo $^
END
mkdir lib; touch -d 2020-01-01 f.a s1.a s2.a t.p lib/v.a; make f.c; make f.c; make x-1.c both s1.z s2.z t.q g1 g2 twice far; ls
#### variables-of-targets
cat > Makefile <<'END'
V = global
all: V += all
all: private P = mine
all: export E = env
all: dep x.t
	@echo $(V) $(P) $$E
dep: ; @echo $(V) [$(P)] $$E
%.t: V := pattern
%.t: ; @echo $(V)
.SECONDEXPANSION:
late_DEPS = dep
late: $$($$@_DEPS) ; @echo $^
END
make; make dep; make V=cli; make late
#### failures
cat > Makefile <<'END'
all: bad good
bad:
	@echo before
	-@exit 4
	@exit 3
	@echo after
good: ; @echo good
needs: missing
loop: loop2
loop2: loop ; @echo loop2
.DELETE_ON_ERROR:
half: ; @echo x > $@; false
R = $(R)
self: ; @echo $(R)
END
for a in '' -k -i needs nothing loop half self; do make $a 2>&1; echo $?; done; ls; printf 'a:\n    echo\n' | make -f - > /dev/null; echo $?; printf 'a:\n        echo\n' > m; make -f m 2>&1; rm Makefile; make 2>&1; echo $?
#### includes-are-remade
cat > Makefile <<'END'
include settings.mk
-include absent.mk
all: ; @echo $(V) $(MAKEFILE_LIST)
settings.mk: ; echo 'V = made' > $@
END
make; make; echo 'include no.mk' > m; make -f m 2>&1; echo $?
#### one-make-starts-another
cat > Makefile <<'END'
export E = 1
all:
	@$(MAKE) --no-print-directory -C sub X=2
	@cd sub && $(MAKE) | sed 's|/.*/||'
END
mkdir sub; printf 'all:\n\t@echo $(MAKELEVEL) $(E) $(X) $(Y)\n' > sub/Makefile; make Y='a b'; make -s; make -n | sed 's|/.*/||'
#### shells
cat > Makefile <<'END'
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
MAKEFLAGS += --no-builtin-rules
.ONESHELL:
all:
	@x=1
	if [[ $$x == 1 ]]; then
	  echo one shell
	fi
	false | true
	echo not reached
END
make; echo $?
#### a-help-target
cat > Makefile <<'END'
.DEFAULT_GOAL := help
help: ## Show this
	@grep -E '^[a-z]+:.*?## ' $(MAKEFILE_LIST) | \
		awk 'BEGIN {FS = ":.*?## "}; {printf "%-8s %s\n", $$1, $$2}'
test: ## Run the tests
	echo a \
	  b

	# a comment for the shell
%:
	@:
END
make; make test other; sed -i 's/$/\r/' Makefile; make test | tr -d '\r'
