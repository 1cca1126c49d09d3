@ The driver; backends/internal/qemu describes its parts. r8 points at the
@ current word of the script, and r12 is free at every call.

.macro constant register, value
	movw \register, #((\value) & 0xffff)
	movt \register, #((\value) >> 16)
.endm

@ Goes to the routine that the script names after so many words.
.macro next words
	ldr pc, [r8, #4 * \words]!
.endm

.macro run script
	constant r8, \script
	next 0
.endm

.macro copier load, store, size
	ldmib r8, {r0-r2}
1:	\load r3, [r1], #\size
	\store r3, [r0], #\size
	subs r2, r2, #\size
	bne 1b
	next 4
.endm

@ Leaves the mailbox's address in r12.
.macro registers general, float
	constant r12, MAILBOX
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,13,14
	\general r\n, [r12, #8 * \n]
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\float s\n, [r12, #FLOATS + 8 * \n]
	.endr
	.irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\float d\n, [r12, #FLOATS + 8 * (16 + \n)]
	.endr
.endm

@ The stubs are copied elsewhere, so they come in through addresses that are known.
entries:
	b .Lreturned
	b .Limported
start:
	run BOOT_SCRIPT
goto:
	ldr r8, [r8, #4]
	next 0
copy:
	copier ldrb, strb, 1
words:
	copier ldr, str, 4
syscall:
	ldr r7, [r8, #4]
	add r0, r8, #8
	ldm r0, {r0-r6}
	svc #0
	str r0, [r6]
	next 9
signal:
	constant r12, MAILBOX
	str r0, [r12, #SIGNAL_NUMBER]
	ldr r0, [r1, #12]
	str r0, [r12, #SIGNAL_ADDRESS]
	run EXIT_SCRIPT
call:
	constant r12, MAILBOX
	add r8, r8, #4
	str r8, [r12, #CONTINUATION]
resume:
	registers ldr, vldr
	ldr pc, [r12, #PROGRAM_COUNTER]
.Lreturned:
	registers str, vstr
	ldr r8, [r12, #CONTINUATION]
	next 0
.Limported:
	registers str, vstr
	run IMPORT_SCRIPT
back:
	constant r12, DRIVER
	bx r12
stub:
	@ The counter reads as an address a little further on in the stub, which is as good.
	constant r12, MAILBOX
	str pc, [r12, #PROGRAM_COUNTER]
	constant r12, (DRIVER+4)
	bx r12
