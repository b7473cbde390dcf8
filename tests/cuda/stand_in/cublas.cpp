// Column-major matrix products, and strided batches of them.
#include "state.h"
#include <algorithm>
#include <complex>

enum BlasStatus { BLAS_SUCCESS = 0, BLAS_NOT_INITIALIZED = 1, BLAS_INVALID_VALUE = 7 };
enum Operation { PLAIN, TRANSPOSED, ADJOINT };

struct Handle {
    Device* device;
    Stream* stream;
};

API BlasStatus cublasCreate_v2(Handle** handle) { return *handle = new Handle{current, nullptr}, current ? BLAS_SUCCESS : BLAS_NOT_INITIALIZED; }
API BlasStatus cublasDestroy_v2(Handle* handle) { return delete handle, BLAS_SUCCESS; }
API BlasStatus cublasSetStream_v2(Handle* handle, Stream* stream) { return handle->stream = stream, BLAS_SUCCESS; }
API BlasStatus cublasGetVersion_v2(Handle*, int* version) { return *version = 120000, BLAS_SUCCESS; }
API BlasStatus cublasSetMathMode(Handle*, int) { return BLAS_SUCCESS; }

template <class T> static T conjugate(T x) { return x; }
template <class T> static std::complex<T> conjugate(std::complex<T> z) { return std::conj(z); }

// `rows` and `columns` are those after the operation.
template <class T> struct Matrices {
    T* first;
    Operation operation;
    int64_t rows, columns, leading, stride;

    bool is_valid() const {
        return rows >= 0 && columns >= 0 && unsigned(operation) <= ADJOINT && leading >= std::max<int64_t>(1, operation ? columns : rows);
    }
    T& at(int64_t item, int64_t row, int64_t column) const {
        return first[item * stride + (operation ? column + row * leading : row + column * leading)];
    }
    T read(int64_t item, int64_t row, int64_t column) const {
        return operation == ADJOINT ? conjugate(at(item, row, column)) : at(item, row, column);
    }
    void check(int64_t items) const {
        require(stride >= 0 && uint64_t(first) % sizeof(T) == 0, "a batch runs backwards, or is not aligned");
        if (items && rows && columns) check_range(uint64_t(first), (&at(items - 1, rows - 1, columns - 1) + 1 - first) * sizeof(T));
    }
};

template <class T> static BlasStatus gemm(Handle* handle, T alpha, Matrices<T> a, Matrices<T> b, T beta, Matrices<T> c, int64_t items) {
    require(handle->device == current && !check(handle->stream), "a cuBLAS handle is used outside its context");
    if (!a.is_valid() || !b.is_valid() || !c.is_valid() || items < 0) return BLAS_INVALID_VALUE;
    a.check(items), b.check(items), c.check(items);
    bool are_apart = c.stride >= c.leading * (c.columns - 1) + c.rows || (c.stride >= c.rows && c.leading >= c.stride * (items - 1) + c.rows);
    require(items < 2 || are_apart, "the results of a batch overlap");
    for (int64_t item = 0; item < items; item++) {
        for (int64_t column = 0; column < c.columns; column++) {
            for (int64_t row = 0; row < c.rows; row++) {
                T sum = 0, &result = c.at(item, row, column);
                // As in any BLAS, a zero `alpha` leaves the operands unread, and a zero `beta` the result.
                for (int64_t term = 0; term < a.columns && alpha != T(0); term++) sum += a.read(item, row, term) * b.read(item, term, column);
                result = beta == T(0) ? alpha * sum : alpha * sum + beta * result;
            }
        }
    }
    return counts.products++, BLAS_SUCCESS;
}

#define GEMM(name, T)                                                                                                              \
    API BlasStatus name(Handle* handle, Operation on_a, Operation on_b, int64_t m, int64_t n, int64_t k, const T* alpha, T* a,     \
                        int64_t lda, int64_t stride_a, T* b, int64_t ldb, int64_t stride_b, const T* beta, T* c, int64_t ldc,      \
                        int64_t stride_c, int64_t items) {                                                                         \
        return gemm<T>(handle, *alpha, {a, on_a, m, k, lda, stride_a}, {b, on_b, k, n, ldb, stride_b}, *beta,                      \
                       {c, PLAIN, m, n, ldc, stride_c}, items);                                                                    \
    }
GEMM(cublasSgemmStridedBatched_64, float)
GEMM(cublasDgemmStridedBatched_64, double)
GEMM(cublasCgemmStridedBatched_64, std::complex<float>)
GEMM(cublasZgemmStridedBatched_64, std::complex<double>)

#define SINGLE(name, batched, T, Int)                                                                                              \
    API BlasStatus name(Handle* handle, Operation on_a, Operation on_b, Int m, Int n, Int k, const T* alpha, T* a, Int lda, T* b,  \
                        Int ldb, const T* beta, T* c, Int ldc) {                                                                   \
        return batched(handle, on_a, on_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1);                              \
    }
SINGLE(cublasSgemm_v2_64, cublasSgemmStridedBatched_64, float, int64_t)
SINGLE(cublasDgemm_v2_64, cublasDgemmStridedBatched_64, double, int64_t)
SINGLE(cublasCgemm_v2_64, cublasCgemmStridedBatched_64, std::complex<float>, int64_t)
SINGLE(cublasZgemm_v2_64, cublasZgemmStridedBatched_64, std::complex<double>, int64_t)

// What the benchmark calls.
SINGLE(cublasDgemm_v2, cublasDgemmStridedBatched_64, double, int)
SINGLE(cublasZgemm_v2, cublasZgemmStridedBatched_64, std::complex<double>, int)
