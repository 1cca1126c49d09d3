// The little that a program needs without a C library. Clang always compiles this.
int run(void);

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {
  for (__SIZE_TYPE__ i = 0; i < size; i++)
    ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

#ifdef __x86_64__
__asm__(".globl start; start: call run; mov %eax, %edi; mov $60, %eax; syscall");
#else
__asm__(".globl start; start: addiu $sp, $sp, -16; jal run; move $a0, $v0; li $v0, 4001; syscall");
#endif
