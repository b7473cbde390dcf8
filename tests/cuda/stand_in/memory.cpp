// Device memory, and copies.
#include "state.h"
#include <cstring>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

// Larger buffers are left untouched, so that a test may span more memory than the host has.
static const size_t MOST_FILLED = size_t(1) << 28;
static const size_t PAGE = sysconf(_SC_PAGESIZE), ALIGNMENT = 256;

struct Buffer {
    Device* device;
    size_t bytes;
    char* mapping;
    size_t mapped;
};

static std::mutex mutex;
static std::map<uint64_t, Buffer> buffers;

static size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

void check_range(uint64_t address, uint64_t bytes) {
    if (bytes == 0) return;
    std::lock_guard guard(mutex);
    auto next = buffers.upper_bound(address);
    require(next != buffers.begin(), "an address is in no buffer");
    auto [start, buffer] = *--next;
    require(bytes <= buffer.bytes && address - start <= buffer.bytes - bytes, "a range leaves its buffer");
    require(buffer.device == current, "a buffer is on another device");
}

API Status cuMemAllocAsync(uint64_t* address, size_t bytes, Stream* stream) {
    if (check(stream)) return check(stream);
    if (bytes == 0) return *address = 0, SUCCESS;
    std::lock_guard guard(mutex);
    if (bytes > current->capacity - current->used) return OUT_OF_MEMORY;
    size_t open = round_up(bytes, PAGE), mapped = open + 2 * PAGE;
    char* mapping = (char*)mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(mapping != MAP_FAILED && mprotect(mapping + PAGE, open, PROT_READ | PROT_WRITE) == 0, "the host is out of memory");
    if (bytes <= MOST_FILLED) std::memset(mapping + PAGE, 0xff, open);
    *address = uint64_t(mapping + PAGE + open - round_up(bytes, ALIGNMENT));
    buffers[*address] = {current, bytes, mapping, mapped};
    return current->used += bytes, counts.allocations++, SUCCESS;
}

API Status cuMemFreeAsync(uint64_t address, Stream* stream) {
    if (check(stream) || address == 0) return check(stream);
    std::lock_guard guard(mutex);
    auto buffer = buffers.extract(address);
    require(buffer && buffer.mapped().device == current, "what is freed is no buffer of this device");
    munmap(buffer.mapped().mapping, buffer.mapped().mapped);
    return current->used -= buffer.mapped().bytes, SUCCESS;
}

API Status cuMemsetD8Async(uint64_t address, unsigned char value, size_t bytes, Stream* stream) {
    if (check(stream)) return check(stream);
    check_range(address, bytes);
    uint64_t end = address + bytes, first = round_up(address, PAGE), last = end / PAGE * PAGE;
    if (value != 0 || bytes <= MOST_FILLED) return std::memset((void*)address, value, bytes), SUCCESS;
    // Pages that are given back read as zeros.
    madvise((void*)first, last - first, MADV_DONTNEED);
    return std::memset((void*)address, 0, first - address), std::memset((void*)last, 0, end - last), SUCCESS;
}

API Status cuMemcpyHtoDAsync_v2(uint64_t to, const void* from, size_t bytes, Stream* stream) {
    if (check(stream)) return check(stream);
    return check_range(to, bytes), std::memcpy((void*)to, from, bytes), SUCCESS;
}

API Status cuMemcpyDtoHAsync_v2(void* to, uint64_t from, size_t bytes, Stream* stream) {
    if (check(stream)) return check(stream);
    return check_range(from, bytes), std::memcpy(to, (void*)from, bytes), SUCCESS;
}

API Status cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, Stream* stream) {
    if (check(stream)) return check(stream);
    return check_range(from, bytes), cuMemcpyHtoDAsync_v2(to, (void*)from, bytes, stream);
}
