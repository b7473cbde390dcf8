// Checks each kernel with the real NVRTC, at the path `NVRTC`. The binary is a line with the architecture, and then the source.
#include "cache.h"
#include "state.h"
#include <cstring>
#include <dlfcn.h>
#include <vector>

enum NvrtcStatus { NVRTC_SUCCESS = 0, NVRTC_INVALID_OPTION = 5 };

struct Program {
    std::string source, log, binary;
};

template <class... Arguments> static NvrtcStatus real(const char* name, Arguments... arguments) {
    static void* library = dlopen(NVRTC, RTLD_NOW);
    require(library, "the real NVRTC is not at " NVRTC);
    return ((NvrtcStatus(*)(Arguments...))dlsym(library, name))(arguments...);
}

// Compiles to machine code, which also enforces the limits on shared memory and on parameters.
static NvrtcStatus compile(Program* program, std::vector<const char*> options, const char* architecture) {
    void* own;
    size_t size;
    options.push_back(architecture);
    real("nvrtcCreateProgram", &own, program->source.c_str(), nullptr, 0, nullptr, nullptr);
    NvrtcStatus status = real("nvrtcCompileProgram", own, int(options.size()), options.data());
    real("nvrtcGetProgramLogSize", own, &size);
    program->log.resize(size);
    real("nvrtcGetProgramLog", own, program->log.data());
    if (!status) require(!real("nvrtcGetCUBINSize", own, &size) && size > 0, "NVRTC made no machine code");
    return real("nvrtcDestroyProgram", &own), status;
}

API NvrtcStatus nvrtcCreateProgram(Program** program, const char* source, const char*, int, void*, void*) {
    return *program = new Program{source, "", ""}, NVRTC_SUCCESS;
}

API NvrtcStatus nvrtcCompileProgram(Program* program, int count, const char* const* given) {
    const std::string flag = "--gpu-architecture=";
    std::vector<const char*> options;
    std::string architecture, all = NVRTC + program->source;
    for (std::string option : std::vector(given, given + count)) {
        if (option.rfind(flag, 0) == 0) architecture = option.substr(flag.size());
        else options.push_back(*given), all += option;
        given++;
    }
    if (architecture.rfind("sm_", 0) != 0) return NVRTC_INVALID_OPTION;
    counts.compilations++;
    if (std::string passed = cached(all) + ".cu"; !std::filesystem::exists(passed)) {
        for (const char* own : {"--gpu-architecture=sm_80", "--gpu-architecture=sm_90"}) {
            if (NvrtcStatus status = compile(program, options, own)) return status;
        }
        std::ofstream(passed) << program->source;
    }
    return program->binary = architecture + "\n" + program->source, NVRTC_SUCCESS;
}

API NvrtcStatus nvrtcGetProgramLogSize(Program* program, size_t* size) { return *size = program->log.size() + 1, NVRTC_SUCCESS; }
API NvrtcStatus nvrtcGetProgramLog(Program* program, char* log) { return std::strcpy(log, program->log.c_str()), NVRTC_SUCCESS; }
API NvrtcStatus nvrtcGetCUBINSize(Program* program, size_t* size) { return *size = program->binary.size() + 1, NVRTC_SUCCESS; }
API NvrtcStatus nvrtcGetCUBIN(Program* program, char* binary) { return std::strcpy(binary, program->binary.c_str()), NVRTC_SUCCESS; }
API NvrtcStatus nvrtcDestroyProgram(Program** program) { return delete *program, NVRTC_SUCCESS; }
