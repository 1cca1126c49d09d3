// The driver; backends/internal/qemu describes its parts. x19 points at the
// current word of the script, and x16 and x17 are free at every call.

.macro constant register, value
	movz \register, #((\value) & 0xffff)
	movk \register, #((\value) >> 16), lsl #16
.endm

// Goes to the routine that the script names after so many words.
.macro next words
	ldr x16, [x19, #8 * \words]!
	br x16
.endm

.macro run script
	constant x19, \script
	next 0
.endm

.macro copier load, store, size
	ldp x0, x1, [x19, #8]
	ldr x2, [x19, #24]
1:	\load w3, [x1], #\size
	\store w3, [x0], #\size
	subs x2, x2, #\size
	b.ne 1b
	next 4
.endm

.macro lanes move, register
	\move {\register\().2d}, [x17], #16
.endm

.macro clear predicate
	pfalse \predicate\().b
.endm

// Moves all but the stack pointer. x16 holds the mailbox's address.
.macro registers general, vector
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,18,19,20,21,22,23,24,25,26,27,28,29,30
	\general x\n, [x16, #8 * \n]
	.endr
	add x17, x16, #FLOATS
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	lanes \vector, v\n
	.endr
.endm

.macro save
	constant x16, MAILBOX
	str x17, [x16, #PROGRAM_COUNTER]
	registers str, st1
	mov x17, sp
	str x17, [x16, #8 * 31]
.endm

// The stubs are copied elsewhere, so they come in through addresses that are known.
entries:
	b .Lreturned
	b .Limported
start:
	run BOOT_SCRIPT
goto:
	ldr x19, [x19, #8]
	next 0
copy:
	copier ldrb, strb, 1
words:
	copier ldr, str, 4
syscall:
	ldp x8, x0, [x19, #8]
	ldp x1, x2, [x19, #24]
	ldp x3, x4, [x19, #40]
	ldp x5, x6, [x19, #56]
	svc #0
	str x0, [x6]
	next 9
signal:
	constant x16, MAILBOX
	str x0, [x16, #SIGNAL_NUMBER]
	ldr x0, [x1, #16]
	str x0, [x16, #SIGNAL_ADDRESS]
	run EXIT_SCRIPT
call:
	constant x16, MAILBOX
	add x19, x19, #8
	str x19, [x16, #CONTINUATION]
resume:
	// No predicate outlives a call. Loading a vector clears all of it above 128 bits.
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	clear p\n
	.endr
	constant x16, MAILBOX
	registers ldr, ld1
	ldr x17, [x16, #8 * 31]
	mov sp, x17
	ldr x17, [x16, #PROGRAM_COUNTER]
	br x17
.Lreturned:
	save
	ldr x19, [x16, #CONTINUATION]
	next 0
.Limported:
	save
	run IMPORT_SCRIPT
back:
	constant x16, DRIVER
	br x16
stub:
	adr x17, .
	constant x16, (DRIVER+4)
	br x16
