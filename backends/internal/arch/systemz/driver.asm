# The driver; backends/internal/qemu describes its parts. %r13 points at the
# current word of the script, and %r0 and %r1 are free at every call.

# Goes to the routine that the script names after so many words.
.macro next words
	aghi %r13, 8 * \words
	lg %r1, 0(%r13)
	br %r1
.endm

.macro run script
	lgfi %r13, \script
	next 0
.endm

.macro copier load, store, size
	lmg %r2, %r4, 8(%r13)
1:	aghi %r4, -\size
	\load %r5, 0(%r4,%r3)
	\store %r5, 0(%r4,%r2)
	jne 1b
	next 4
.endm

# Leaves the mailbox's address in %r1.
.macro registers general, float
	lgfi %r1, MAILBOX
	\general %r2, %r15, 16(%r1)
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\float %f\n, (FLOATS + 8 * \n)(%r1)
	.endr
.endm

start:
	# A stack protector reads its canary through the access registers.
	lgfi %r1, STACK
	sar %a1, %r1
	run BOOT_SCRIPT
goto:
	lg %r13, 8(%r13)
	next 0
copy:
	copier ic, stc, 1
words:
	copier l, st, 4
syscall:
	lmg %r1, %r8, 8(%r13)
	svc 0
	stg %r2, 0(%r8)
	next 9
signal:
	lgfi %r1, MAILBOX
	stg %r2, SIGNAL_NUMBER(%r1)
	lg %r2, 16(%r3)
	stg %r2, SIGNAL_ADDRESS(%r1)
	run EXIT_SCRIPT
call:
	lgfi %r1, MAILBOX
	aghi %r13, 8
	stg %r13, CONTINUATION(%r1)
resume:
	# Of the vectors, only the halves that are floats outlive a call.
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	vgbm %v\n, 0x5a5a
	.endr
	registers lmg, ld
	lg %r0, 0(%r1)
	lg %r1, PROGRAM_COUNTER(%r1)
	br %r1
.Lreturned:
	registers stmg, std
	lg %r13, CONTINUATION(%r1)
	next 0
.Limported:
	registers stmg, std
	stg %r0, PROGRAM_COUNTER(%r1)
	run IMPORT_SCRIPT
back:
	lgfi %r1, DRIVER + .Lreturned - start
	br %r1
stub:
	basr %r0, 0
	lgfi %r1, DRIVER + .Limported - start
	br %r1
