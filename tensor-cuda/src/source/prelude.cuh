// What every kernel may call: the functions of formulas, reductions, and arithmetic on indices.

#define FUNCTION __device__ __forceinline__
#define GENERIC template <class A> FUNCTION
#define BINARY template <class A, class B> FUNCTION

namespace einsmith {

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

template <class R> struct alignas(2 * sizeof(R)) Complex {
    R re, im;
};
typedef Complex<f32> c32;
typedef Complex<f64> c64;

template <class A> struct Kind {
    static constexpr bool is_complex = false, is_float = A(0.5) != A(0) && A(0.5) != A(1);
    typedef A Real;
};
template <class R> struct Kind<Complex<R>> {
    static constexpr bool is_complex = true, is_float = true;
    typedef R Real;
};

GENERIC A re(A x) { return x; }
GENERIC A re(Complex<A> z) { return z.re; }
GENERIC A im(A) { return 0; }
GENERIC A im(Complex<A> z) { return z.im; }
GENERIC A conj(A x) { return x; }
GENERIC Complex<A> conj(Complex<A> z) { return {z.re, -z.im}; }

// A real type takes the real part.
template <class To, class A> FUNCTION To convert(A x) {
    typedef typename Kind<To>::Real Real;
    if constexpr (Kind<To>::is_complex) return {Real(re(x)), Real(im(x))};
    else return To(re(x));
}
BINARY A like(A, B x) { return convert<A>(x); }

// A scalar, from the words that hold it.
GENERIC A value(i64 first, i64 second) {
    if constexpr (Kind<A>::is_float) return convert<A>(c64{__longlong_as_double(first), __longlong_as_double(second)});
    else return A(first);
}

// ---- Arithmetic. A real number never meets a zero imaginary part.

BINARY auto plus(A a, B b) { return a + b; }
GENERIC Complex<A> plus(Complex<A> a, Complex<A> b) { return {a.re + b.re, a.im + b.im}; }
GENERIC Complex<A> plus(Complex<A> a, A b) { return {a.re + b, a.im}; }
GENERIC Complex<A> plus(A a, Complex<A> b) { return {a + b.re, b.im}; }

BINARY auto times(A a, B b) { return a * b; }
GENERIC Complex<A> times(Complex<A> a, Complex<A> b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
GENERIC Complex<A> times(Complex<A> a, A b) { return {a.re * b, a.im * b}; }
GENERIC Complex<A> times(A a, Complex<A> b) { return {a * b.re, a * b.im}; }

GENERIC auto negated(A x) { return -x; }
GENERIC Complex<A> negated(Complex<A> z) { return {-z.re, -z.im}; }
BINARY auto minus(A a, B b) { return plus(a, negated(b)); }
GENERIC auto norm_sqr(A x) { return re(times(x, conj(x))); }

// A whole number over zero is zero, since a kernel cannot panic.
BINARY auto over(A a, B b) {
    if constexpr (Kind<B>::is_complex) return over(times(a, conj(b)), norm_sqr(b));
    else if constexpr (Kind<A>::is_complex) return A{a.re / b, a.im / b};
    else if constexpr (Kind<decltype(a / b)>::is_float) return a / b;
    else return b == 0 ? 0 : a / b;
}
BINARY auto rem(A a, B b) {
    typedef decltype(a / b) Both;
    if constexpr (Kind<Both>::is_float) return ::fmod(Both(a), Both(b));
    else return b == 0 ? 0 : a % b;
}
GENERIC A recip(A x) { return over(typename Kind<A>::Real(1), x); }

// The real part times i, in the type of the second argument.
BINARY B imaginary(A x, B) { return convert<B>(Complex<typename Kind<A>::Real>{0, re(x)}); }

GENERIC A powi(A x, i32 power) {
    A product = convert<A>(1);
    bool has_factor = false;
    for (u32 bits = power < 0 ? 0u - u32(power) : u32(power); bits != 0; bits >>= 1, x = times(x, x)) {
        if (bits & 1) product = has_factor ? A(times(product, x)) : x, has_factor = true;
    }
    return power < 0 ? recip(product) : product;
}
GENERIC A powi_slope(A x, i32 power) {
    return power == 0 ? convert<A>(0) : A(times(powi(x, power > -2147483647 ? power - 1 : power), typename Kind<A>::Real(power)));
}

// ---- Elementary functions

GENERIC A abs(A x) {
    if constexpr (Kind<A>::is_float) return ::fabs(x);
    else return x > 0 ? x : -x;
}
GENERIC A abs(Complex<A> z) { return ::hypot(z.re, z.im); }

GENERIC A exp(A x) { return ::exp(x); }
GENERIC Complex<A> exp(Complex<A> z) {
    // A zero factor wins over an infinite one.
    A size = ::exp(z.re);
    if (size == 0) return {0, 0};
    return {size * ::cos(z.im), z.im == 0 ? z.im : size * ::sin(z.im)};
}

GENERIC A ln(A x) { return ::log(x); }
GENERIC Complex<A> ln(Complex<A> z) { return {::log(abs(z)), ::atan2(z.im, z.re)}; }

GENERIC A sqrt(A x) { return ::sqrt(x); }
GENERIC Complex<A> sqrt(Complex<A> z) {
    A larger = ::sqrt(abs(z) / 2 + ::fabs(z.re) / 2), smaller = larger == 0 ? 0 : ::fabs(z.im) / (2 * larger);
    return {z.re < 0 ? smaller : larger, ::copysign(z.re < 0 ? larger : smaller, z.im)};
}

GENERIC A sin(A x) { return ::sin(x); }
GENERIC Complex<A> sin(Complex<A> z) { return {::sin(z.re) * ::cosh(z.im), ::cos(z.re) * ::sinh(z.im)}; }

GENERIC A cos(A x) { return ::cos(x); }
GENERIC Complex<A> cos(Complex<A> z) { return {::cos(z.re) * ::cosh(z.im), -::sin(z.re) * ::sinh(z.im)}; }

GENERIC A tanh(A x) { return ::tanh(x); }
GENERIC Complex<A> tanh(Complex<A> z) {
    // Beyond this it is one to the last bit, and the quotient soon overflows.
    if (::fabs(z.re) > 20) return {::copysign(A(1), z.re), 0};
    return over(Complex<A>{::sinh(2 * z.re), ::sin(2 * z.im)}, ::cosh(2 * z.re) + ::cos(2 * z.im));
}

BINARY auto power(A base, B exponent) {
    typedef decltype(plus(base, exponent)) Both;
    if constexpr (!Kind<Both>::is_complex) return ::pow(base, exponent);
    else if (re(exponent) == 0 && im(exponent) == 0) return convert<Both>(1);
    else {
        Both logarithm = ln(convert<Both>(base));
        return exp(im(exponent) == 0 ? times(logarithm, re(exponent)) : times(logarithm, exponent));
    }
}

// ---- Comparisons and choices

BINARY bool eq(A a, B b) { return re(a) == re(b) && im(a) == im(b); }
BINARY bool ne(A a, B b) { return !eq(a, b); }
BINARY bool lt(A a, B b) { return a < b; }
BINARY bool le(A a, B b) { return a <= b; }
BINARY bool gt(A a, B b) { return a > b; }
BINARY bool ge(A a, B b) { return a >= b; }

BINARY auto select(bool condition, A then, B otherwise) {
    typedef decltype(plus(then, otherwise)) Both;
    return condition ? convert<Both>(then) : convert<Both>(otherwise);
}

// Whether the second is beyond the first. A NaN is beyond all but an earlier NaN.
BINARY bool yields_max(A first, B second) { return first == first && !(second <= first); }
BINARY bool yields_min(A first, B second) { return first == first && !(second >= first); }
BINARY auto greater(A first, B second) { return select(yields_max(first, second), second, first); }
BINARY auto lesser(A first, B second) { return select(yields_min(first, second), second, first); }

FUNCTION i32 levi_civita(u64) { return 1; }
template <class... Later> FUNCTION i32 levi_civita(u64 first, Later... later) {
    return (levi_civita(later...) * ... * (i32(first < later) - i32(first > later)));
}
template <class A, class... Positions> FUNCTION A by_levi_civita(A x, Positions... positions) {
    i32 sign = levi_civita(positions...);
    return sign == 0 ? convert<A>(0) : sign > 0 ? x : A(negated(x));
}

// ---- The operators and casts of plain Rust

FUNCTION bool either(bool a, bool b) { return a || b; }
FUNCTION bool both(bool a, bool b) { return a && b; }
FUNCTION bool inverted(bool x) { return !x; }
GENERIC A inverted(A x) { return ~x; }
BINARY auto bit_or(A a, B b) { return a | b; }
BINARY auto bit_xor(A a, B b) { return a ^ b; }
BINARY auto bit_and(A a, B b) { return a & b; }
BINARY A shl(A a, B b) { return A(u64(a) << (b & 63)); }
BINARY A shr(A a, B b) { return a >> (b & (sizeof(A) < 8 ? 31 : 63)); }

// A float saturates, and a NaN is zero.
template <class To, class A> FUNCTION To cast(A x) {
    if constexpr (Kind<A>::is_float && !Kind<To>::is_float) {
        constexpr To most = To(~0ULL >> (64 - 8 * sizeof(To) + (To(-1) > To(1) ? 0 : 1))), least = To(~most);
        return x != x ? 0 : x <= A(least) ? least : x >= A(most) ? most : To(x);
    } else return To(x);
}
#define CAST(name, To) GENERIC To name(A x) { return cast<To>(x); }
CAST(as_f32, f32) CAST(as_f64, f64) CAST(as_isize, i64) CAST(as_usize, u64)
CAST(as_i8, i8) CAST(as_i16, i16) CAST(as_i32, i32) CAST(as_i64, i64)
CAST(as_u8, u8) CAST(as_u16, u16) CAST(as_u32, u32) CAST(as_u64, u64)

// ---- Reductions. `at` is the place of a term, or -1 for none.

template <class V> struct Sum {
    V total;
    static FUNCTION Sum start() { return {convert<V>(0)}; }
    FUNCTION void add(V term, i64) { total = plus(total, term); }
    FUNCTION void merge(Sum other) { add(other.total, 0); }
};

template <class V> struct Prod {
    V total;
    static FUNCTION Prod start() { return {convert<V>(1)}; }
    FUNCTION void add(V term, i64) { total = times(total, term); }
    FUNCTION void merge(Prod other) { add(other.total, 0); }
};

template <class V, bool IS_MAX> struct Best {
    V total;
    i64 at;
    static FUNCTION Best start() { return {0, -1}; }
    static FUNCTION bool yields(V first, V second) { return IS_MAX ? yields_max(first, second) : yields_min(first, second); }
    FUNCTION void add(V term, i64 place) {
        if (at < 0 || (place < at ? !yields(term, total) : yields(total, term))) total = term, at = place;
    }
    FUNCTION void merge(Best other) {
        if (other.at >= 0) add(other.total, other.at);
    }
};

// Merges the states of each LANES neighbouring threads into the first's, always in one order. The whole block calls it.
template <u32 THREADS, u32 LANES, class State> FUNCTION State together(State state) {
    __shared__ State states[THREADS];
    for (u32 half = LANES / 2; half > 0; half /= 2) {
        states[threadIdx.x] = state;
        __syncthreads();
        if (threadIdx.x % LANES < half) state.merge(states[threadIdx.x + half]);
        __syncthreads();
    }
    return state;
}

// ---- Indices

// Divides `rest` by `extent`, and gives the remainder. Below 2^31, a multiplier and a shift in `magic` stand for the division.
FUNCTION u32 digit(u32& rest, i64 extent, i64 magic) {
    u32 whole = rest;
    rest = (__umulhi(whole, u32(magic)) + whole) >> u32(magic >> 32);
    return whole - rest * u32(extent);
}
FUNCTION u64 digit(u64& rest, i64 extent, i64) {
    u64 whole = rest;
    rest = whole / u64(extent);
    return whole - rest * u64(extent);
}

FUNCTION i64 wrapped(i64 index, i64 extent) {
    if (u64(index) < u64(extent)) return index;
    index %= extent;
    return index < 0 ? index + extent : index;
}

// The host has checked each position. This keeps one that was written since then inside its array.
GENERIC i64 clamped(A position, i64 extent) { return u64(position) < u64(extent) ? i64(position) : 0; }

template <u32 COUNT> struct Words {
    i64 words[COUNT];
    FUNCTION i64 operator[](u32 place) const { return words[place]; }
};

}
