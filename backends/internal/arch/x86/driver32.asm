# The driver of i686; backends/internal/qemu describes its parts. %ebx points
# at the current word of the script.

# Goes to the routine that the script names after so many words.
.macro next words
	addl $(4 * \words), %ebx
	jmp *(%ebx)
.endm

.macro run script
	movl $(\script), %ebx
	next 0
.endm

.macro load register, address
	movl \address, \register
.endm

.macro store register, address
	movl \register, \address
.endm

.macro loadv register, address
	movups \address, \register
.endm

.macro storev register, address
	movups \register, \address
.endm

.macro registers general, vector
	.set .Lslot, MAILBOX
	.irp name, eax,ecx,edx,ebx,esp,ebp,esi,edi
	\general %\name, .Lslot
	.set .Lslot, .Lslot + 8
	.endr
	.irp n, 0,1,2,3,4,5,6,7
	\vector %xmm\n, (MAILBOX+FLOATS+16*\n)
	.endr
.endm

# These return %xmm0 on top of the x87's stack: as a float, a double and an x86_fp80, 16 bytes apart.
through:
	.irp move, flds, fldl, fldt
	movups %xmm0, -16(%esp)
	\move -16(%esp)
	ret
	.balign 16, 0xcc
	.endr
start:
	# A stack protector reads its canary through %gs, which set_thread_area gives a segment.
	movl $STACK, %esp
	.irp word, 0x51, 0xfffff, STACK, -1
	pushl $(\word)
	.endr
	movl $243, %eax
	movl %esp, %ebx
	int $0x80
	popl %eax
	leal 3(,%eax,8), %eax
	movw %ax, %gs
	run BOOT_SCRIPT
goto:
	movl 4(%ebx), %ebx
	next 0
copy:
	movl 12(%ebx), %ecx
	movl 4(%ebx), %edi
	movl 8(%ebx), %esi
	cld
	rep movsb
	next 4
words:
	movl 12(%ebx), %ecx
	shrl $2, %ecx
	movl 4(%ebx), %edi
	movl 8(%ebx), %esi
	cld
	rep movsl
	next 4
syscall:
	movl %ebx, %esp
	.irp name, eax,eax,ebx,ecx,edx,esi,edi,ebp
	popl %\name
	.endr
	int $0x80
	popl %ecx
	movl %eax, (%ecx)
	movl %esp, %ebx
	next 0
signal:
	movl 4(%esp), %eax
	movl %eax, MAILBOX + SIGNAL_NUMBER
	movl 8(%esp), %eax
	movl 12(%eax), %eax
	movl %eax, MAILBOX + SIGNAL_ADDRESS
	run EXIT_SCRIPT
call:
	# A call that was cut short may have left values on the x87's stack.
	fninit
	addl $4, %ebx
	movl %ebx, MAILBOX + CONTINUATION
resume:
	registers load, loadv
	jmp *MAILBOX + PROGRAM_COUNTER
.Lreturned:
	registers store, storev
	movl MAILBOX + CONTINUATION, %ebx
	next 0
.Limported:
	registers store, storev
	run IMPORT_SCRIPT
back:
	pushl $(DRIVER + .Lreturned - through)
	ret
stub:
	call 1f
1:	popl MAILBOX + PROGRAM_COUNTER
	pushl $(DRIVER + .Limported - through)
	ret
