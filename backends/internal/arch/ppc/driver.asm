# The driver; backends/internal/qemu describes its parts. r30 points at the
# current word of the script, and r0, r11 and r12 are free in a stub.

.macro constant register, value
	lis \register, (\value) >> 16
	ori \register, \register, (\value) & 0xffff
.endm

.macro jump register
	mtctr \register
	bctr
.endm

# Goes to the routine that the script names after so many words.
.macro next words
	ldu 12, 8 * \words(30)
	jump 12
.endm

.macro run script
	constant 30, \script
	next 0
.endm

.macro copier load, store, size
	ld 3, 8(30)
	ld 4, 16(30)
	ld 5, 24(30)
1:	addic. 5, 5, -\size
	\load 6, 4, 5
	\store 6, 3, 5
	bne 1b
	next 4
.endm

# r11 holds the mailbox's address. The vectors come first, since they need r12.
.macro registers general, float, vector
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	li 12, FLOATS + 8 * 32 + 16 * \n
	\vector 32 + \n, 11, 12
	\float \n, FLOATS + 8 * \n(11)
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\general \n, 8 * \n(11)
	.endr
.endm

.macro save
	constant 11, MAILBOX
	std 12, PROGRAM_COUNTER(11)
	registers std, stfd, stxvd2x
	mflr 0
	std 0, 8 * 32(11)
	mfcr 0
	std 0, 8 * 33(11)
.endm

# The stubs are copied elsewhere, so they come in through addresses that are known.
entries:
	b .Lreturned
	b .Limported
start:
	run BOOT_SCRIPT
goto:
	ld 30, 8(30)
	next 0
copy:
	copier lbzx, stbx, 1
words:
	copier lwzx, stwx, 4
syscall:
	ld 0, 8(30)
	.irp n, 3,4,5,6,7,8
	ld \n, 8 * (\n - 1)(30)
	.endr
	sc
	ld 4, 64(30)
	std 3, 0(4)
	next 9
signal:
	constant 11, MAILBOX
	std 3, SIGNAL_NUMBER(11)
	ld 3, 16(4)
	std 3, SIGNAL_ADDRESS(11)
	run EXIT_SCRIPT
call:
	constant 11, MAILBOX
	addi 30, 30, 8
	std 30, CONTINUATION(11)
resume:
	constant 11, MAILBOX
	ld 0, 8 * 32(11)
	mtlr 0
	ld 0, 8 * 33(11)
	mtcr 0
	ld 0, PROGRAM_COUNTER(11)
	mtctr 0
	registers ld, lfd, lxvd2x
	ld 11, 8 * 11(11)
	bctr
.Lreturned:
	save
	ld 30, CONTINUATION(11)
	next 0
.Limported:
	save
	run IMPORT_SCRIPT
back:
	constant 11, DRIVER
	jump 11
stub:
	mflr 0
	bcl 20, 31, 1f
1:	mflr 12
	mtlr 0
	constant 11, (DRIVER+4)
	jump 11
