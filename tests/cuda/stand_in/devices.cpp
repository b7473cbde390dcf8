// Devices, contexts, streams and events.
#include "state.h"

static Device devices[] = {{8, size_t(64) << 30, 0}, {9, size_t(16) << 20, 0}};

thread_local Device* current;
thread_local Counts counts;

API Counts stand_in_counts() { return counts; }

Status check(const Stream* stream) {
    return !current ? INVALID_CONTEXT : stream && stream->device != current ? INVALID_HANDLE : SUCCESS;
}

API Status cuInit(unsigned flags) { return flags == 0 ? SUCCESS : INVALID_VALUE; }
API Status cuDeviceGetCount(int* count) { return *count = 2, SUCCESS; }
API Status cuDeviceGet(int* device, int ordinal) { return *device = ordinal, unsigned(ordinal) < 2 ? SUCCESS : INVALID_DEVICE; }

API Status cuDeviceGetName(char* name, int size, int) { return std::snprintf(name, size, "a stand-in, whose times mean nothing"), SUCCESS; }

API Status cuDeviceGetAttribute(int* value, int attribute, int device) {
    enum { MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76, MEMORY_POOLS = 115 };
    switch (attribute) {
        case MULTIPROCESSORS: return *value = 2, SUCCESS;
        case MAJOR: return *value = devices[device].major, SUCCESS;
        case MINOR: return *value = 0, SUCCESS;
        case MEMORY_POOLS: return *value = 1, SUCCESS;
        default: return INVALID_VALUE;
    }
}

API Status cuGetErrorName(Status, const char** name) { return *name = "an error of the stand-in", SUCCESS; }
API Status cuGetErrorString(Status status, const char** text) { return cuGetErrorName(status, text); }

API Status cuDevicePrimaryCtxRetain(Device** context, int device) { return *context = &devices[device], SUCCESS; }
API Status cuDevicePrimaryCtxRelease_v2(int) { return SUCCESS; }
API Status cuCtxGetCurrent(Device** context) { return *context = current, SUCCESS; }
API Status cuCtxSetCurrent(Device* context) { return current = context, SUCCESS; }
API Status cuCtxSynchronize() { return counts.waits++, check(nullptr); }

API Status cuStreamCreate(Stream** stream, unsigned) { return *stream = new Stream{current}, check(nullptr); }
API Status cuStreamDestroy_v2(Stream* stream) { return delete stream, SUCCESS; }
API Status cuStreamSynchronize(Stream* stream) { return counts.waits++, check(stream); }
API Status cuStreamWaitEvent(Stream* stream, Stream*, unsigned) { return check(stream); }

API Status cuEventCreate(Stream** event, unsigned flags) { return cuStreamCreate(event, flags); }
API Status cuEventDestroy_v2(Stream* event) { return cuStreamDestroy_v2(event); }
API Status cuEventSynchronize(Stream*) { return counts.waits++, SUCCESS; }
API Status cuEventRecord(Stream* event, Stream* stream) { return check(stream) ? check(stream) : check(event); }
