# The driver; backends/internal/qemu describes its parts. s0 points at the
# current word of the script, and t1 and t3 are free at every call.

.option norelax

.if WORD == 8
	.macro load register, address
	ld \register, \address
	.endm
	.macro store register, address
	sd \register, \address
	.endm
.else
	.macro load register, address
	lw \register, \address
	.endm
	.macro store register, address
	sw \register, \address
	.endm
.endif

# Goes to the routine that the script names after so many words.
.macro next words
	addi s0, s0, WORD * \words
	load t1, 0(s0)
	jr t1
.endm

.macro run script
	li s0, \script
	next 0
.endm

.macro copier get, put, size
	load a0, (WORD*1)(s0)
	load a1, (WORD*2)(s0)
	load a2, (WORD*3)(s0)
1:	\get a3, 0(a1)
	\put a3, 0(a0)
	addi a0, a0, \size
	addi a1, a1, \size
	addi a2, a2, -\size
	bnez a2, 1b
	next 4
.endm

# t1 holds the mailbox's address.
.macro registers general, float
	.irp n, 1,2,3,4,5,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\general x\n, (8*\n)(t1)
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\float f\n, (FLOATS+8*\n)(t1)
	.endr
.endm

.macro save
	li t1, MAILBOX
	store t3, PROGRAM_COUNTER(t1)
	registers store, fsd
.endm

# The stubs are copied elsewhere, so they come in through addresses that are known.
entries:
	j .Lreturned
	j .Limported
start:
	run BOOT_SCRIPT
.Lreturned:
	save
	load s0, CONTINUATION(t1)
	next 0
.Limported:
	save
	run IMPORT_SCRIPT
goto:
	load s0, WORD(s0)
	next 0
copy:
	copier lb, sb, 1
words:
	copier lw, sw, 4
syscall:
	load a7, WORD(s0)
	.irp n, 0,1,2,3,4,5,6
	load a\n, (WORD*(2+\n))(s0)
	.endr
	ecall
	store a0, 0(a6)
	next 9
signal:
	li t1, MAILBOX
	store a0, SIGNAL_NUMBER(t1)
	load a0, (8+WORD)(a1)
	store a0, SIGNAL_ADDRESS(t1)
	run EXIT_SCRIPT
call:
	li t1, MAILBOX
	addi s0, s0, WORD
	store s0, CONTINUATION(t1)
resume:
	# No vector outlives a call. Zeros differ from the ones that QEMU gives a lane which is left open.
	vsetvli t1, zero, e8, m8, ta, ma
	.irp n, 0,8,16,24
	vmv.v.i v\n, 0
	.endr
	li t1, MAILBOX
	registers load, fld
	load t1, PROGRAM_COUNTER(t1)
	jr t1
back:
	li t1, DRIVER
	jr t1
stub:
	auipc t3, 0
	li t1, DRIVER
	jr 4(t1)
