# The library that a child preloads beside an image. It handles SIGTRAP inside the child, which costs
# a fifth of what a stop under ptrace does, and needs no privilege. handler.hex is what this links to.
#
# At a breakpoint it copies that byte from the original file to the image, writes a record of
# the block to the standard error, and goes on from the start of the block.

	.set	IMAGE, 3		# descriptors; the library itself is 5
	.set	ORIGINAL, 4
	.set	SIGTRAP, 5
	.set	SI_KERNEL, 0x80
	.set	RIP, 168		# in ucontext_t

	.text
	.globl	irrefute_handle_traps, sigaction
	.type	irrefute_handle_traps, @function
	.type	sigaction, @function

# This runs before any other library's initializers. A program whose run time takes SIGTRAP for itself calls it again.
irrefute_handle_traps:
	lea	trap(%rip), %rax
# install makes %rax the action for SIGTRAP.
install:
	pushq	$0			# the mask
	lea	resume(%rip), %rcx
	push	%rcx
	pushq	$0x44000004		# SA_NODEFER | SA_RESTORER | SA_SIGINFO
	push	%rax
	mov	$SIGTRAP, %edi
	mov	%rsp, %rsi
	xor	%edx, %edx
	mov	$8, %r10d
	mov	$13, %eax		# rt_sigaction
	syscall
	add	$32, %rsp
	ret

resume:
	mov	$15, %eax		# rt_sigreturn
	syscall

# LLVM takes SIGTRAP for a crash, and so is kept from handling it.
sigaction:
	cmp	$SIGTRAP, %edi
	jne	1f
	xor	%esi, %esi
1:	jmp	*__sigaction@GOTPCREL(%rip)

# The kernel restores every register afterwards.
trap:
	sub	$56, %rsp
	mov	%rdx, %r12
	mov	RIP(%r12), %rbx
	dec	%rbx
	cmpl	$SI_KERNEL, 8(%rsi)
	jne	foreign
	cmpq	$0, base(%rip)
	jne	1f
	mov	%rbx, %rdi
	mov	%rsp, %rsi
	call	*dladdr@GOTPCREL(%rip)
	mov	8(%rsp), %rax		# dli_fbase
	mov	%rax, base(%rip)
1:	mov	%rbx, %r10
	sub	base(%rip), %r10
	movabs	$0x7466696873736920, %rax	# is replaced by what turns that into an offset in the file
	add	%rax, %r10

	mov	$ORIGINAL, %edi
	mov	%rsp, %rsi
	mov	$1, %edx
	mov	$17, %eax		# pread64
	syscall
	cmp	$1, %rax
	jne	foreign
	cmpb	$0xcc, (%rsp)
	je	foreign
	mov	$IMAGE, %edi
	mov	$18, %eax		# pwrite64
	syscall
	cmp	$1, %rax
	jne	foreign

	movl	$0x7468ff00, (%rsp)	# the mark of a record
	mov	%r10d, 4(%rsp)
	mov	$2, %edi
	mov	$8, %edx
	mov	$1, %eax		# write
	syscall
	mov	%rbx, RIP(%r12)
	add	$56, %rsp
	ret

# A trap that is none of ours ends the process, as it would have.
foreign:
	xor	%eax, %eax		# SIG_DFL
	call	install
	int3

	.section .init_array, "aw"
	.quad	irrefute_handle_traps

	.bss
base:	.zero	8			# where the image is mapped

	.section .note.GNU-stack, "", @progbits
