// Ends a program that Clang's checks of undefined behaviour have stopped, and says where and why.
#include <stdio.h>
#include <unistd.h>

struct place { const char *file; unsigned line, column; };

#define CHECK(name, cause)                                                                \
  void __ubsan_handle_##name(const struct place *at) {                                    \
    fprintf(stderr, "\nirrefute's check: %s:%u:%u: %s\n", at->file, at->line, at->column, cause); \
    _exit(1);                                                                             \
  }
CHECK(add_overflow_abort, "signed integer overflow")
CHECK(sub_overflow_abort, "signed integer overflow")
CHECK(mul_overflow_abort, "signed integer overflow")
CHECK(negate_overflow_abort, "signed integer overflow")
CHECK(divrem_overflow_abort, "a division by zero, or one that overflows")
CHECK(shift_out_of_bounds_abort, "a shift by too much")
CHECK(out_of_bounds_abort, "an index is out of bounds")
CHECK(type_mismatch_v1_abort, "an access through a null or misaligned pointer")
CHECK(pointer_overflow_abort, "a pointer is moved out of the bounds of its object")
CHECK(load_invalid_value_abort, "a read of a value that its type does not have")
CHECK(float_cast_overflow_abort, "a float is converted to an integer type that cannot hold it")
CHECK(nonnull_arg_abort, "null is given to a function that does not allow it")
CHECK(invalid_builtin_abort, "a built-in function is given an argument that it does not allow")
CHECK(builtin_unreachable, "code that is said to be unreachable is reached")
CHECK(missing_return, "a function ends without returning its value")
