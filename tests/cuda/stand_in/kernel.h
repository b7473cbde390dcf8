// CUDA's built-in names, for `g++`. It has no header of the host, as NVRTC has none.
#include "thread.h"

#define __device__
#define __global__
#define __forceinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static thread_local

static thread_local const Thread* running;
#define threadIdx running->thread
#define blockIdx running->block
#define blockDim running->threads
#define gridDim running->blocks

static void __syncthreads() {
    const Thread* own = running;
    own->barrier();
    running = own;
}

static unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
static double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }

#define UNARY(name)                                              \
    static float name(float x) { return __builtin_##name##f(x); } \
    static double name(double x) { return __builtin_##name(x); }
#define BINARY(name)                                                         \
    static float name(float x, float y) { return __builtin_##name##f(x, y); } \
    static double name(double x, double y) { return __builtin_##name(x, y); }
UNARY(cos) UNARY(cosh) UNARY(exp) UNARY(fabs) UNARY(log) UNARY(sin) UNARY(sinh) UNARY(sqrt) UNARY(tanh)
BINARY(atan2) BINARY(copysign) BINARY(fmod) BINARY(hypot) BINARY(pow)
#undef UNARY
#undef BINARY

template <class Parameter> static void call(void (*kernel)(Parameter), const Thread* thread, void** parameters) {
    running = thread;
    kernel(*(Parameter*)parameters[0]);
}
