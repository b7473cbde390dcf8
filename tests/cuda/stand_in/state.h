// What the parts of the stand-in share.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define API extern "C" __attribute__((visibility("default")))

// The driver's results.
enum Status {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_DEVICE = 101,
    INVALID_CONTEXT = 201,
    NO_BINARY_FOR_GPU = 209,
    INVALID_HANDLE = 400,
};

// A device, which is also its primary context.
struct Device {
    int major;
    size_t capacity, used;
};

// An event is one too. The null stream is that of the current context.
struct Stream {
    Device* device;
};

// The calls that this thread has made.
struct Counts {
    uint64_t allocations, compilations, launches, products, waits;
};

extern thread_local Device* current;
extern thread_local Counts counts;

// Whether work may be queued on `stream` now.
Status check(const Stream* stream);

// Aborts unless these bytes lie in one buffer of the current device.
void check_range(uint64_t address, uint64_t bytes);

inline void require(bool condition, const char* mistake) {
    if (!condition) {
        std::fprintf(stderr, "stand-in: %s\n", mistake);
        std::abort();
    }
}
