#include "protocol/image/trampoline.h"

// A system call has failed if it returns a value from -4095 to -1. On x86-64 and 32-bit ARM, only a system call can set
// the thread pointer, so the list ends with that call.
asm(R"(
  .pushsection .rodata.trampoline, "a"
  .balign 16
  .hidden zygote_trampoline_start, zygote_trampoline_end
  .globl zygote_trampoline_start, zygote_trampoline_end
zygote_trampoline_start:
)"
#if defined(__x86_64__)
    R"(
    mov %rdi, %r12          # the script
    mov 0(%r12), %rbx       # the next call
    mov 8(%r12), %r13       # the way out, or 0 once we have taken it
    mov 16(%r12), %rsp
1:  mov 0(%rbx), %rax
    cmp $-1, %rax
    je 2f
    mov 8(%rbx), %rdi
    mov 16(%rbx), %rsi
    mov 24(%rbx), %rdx
    mov 32(%rbx), %r10
    mov 40(%rbx), %r8
    mov 48(%rbx), %r9
    add $56, %rbx
    syscall
    cmp $-4095, %rax
    jb 1b
    test %r13, %r13
    cmovnz %r13, %rbx
    xor %r13d, %r13d
    jmp 1b
2:  mov 40(%r12), %rdi
    xor %ebp, %ebp
    call *32(%r12)
)"
#elif defined(__aarch64__)
    R"(
    mov x19, x0             // the script
    ldp x20, x21, [x19]     // the next call; the way out, or 0 once we have taken it
    ldr x0, [x19, #16]
    mov sp, x0
1:  ldr x8, [x20]
    cmn x8, #1
    b.eq 2f
    ldp x0, x1, [x20, #8]
    ldp x2, x3, [x20, #24]
    ldp x4, x5, [x20, #40]
    add x20, x20, #56
    svc #0
    cmn x0, #4095
    b.lo 1b
    cbz x21, 1b
    mov x20, x21
    mov x21, #0
    b 1b
2:  ldp x2, x1, [x19, #24]
    msr tpidr_el0, x2
    ldr x0, [x19, #40]
    mov x29, #0
    blr x1
)"
#elif defined(__arm__)
    R"(
    .arm
    mov r8, r0              @ the script
    ldm r8, {r9, r10}       @ the next call; the way out, or 0 once we have taken it
    ldr sp, [r8, #8]
1:  ldr r7, [r9], #4
    cmn r7, #1
    beq 2f
    ldm r9!, {r0-r5}
    svc #0
    cmn r0, #4096
    bls 1b
    cmp r10, #0
    movne r9, r10
    mov r10, #0
    b 1b
2:  ldr r1, [r8, #16]
    ldr r0, [r8, #20]
    blx r1
)"
#else
#error "This processor needs a trampoline."
#endif
    R"(
zygote_trampoline_end:
  .popsection
)");

extern "C" const char zygote_trampoline_start[];
extern "C" const char zygote_trampoline_end[];

namespace zygote {

std::span<const char> trampoline_code() { return {&zygote_trampoline_start[0], &zygote_trampoline_end[0]}; }

}  // namespace zygote
