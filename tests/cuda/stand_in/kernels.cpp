// Compiles a kernel's source for the host, with the headers in the folder `HEADERS`, and runs it.
#include "cache.h"
#include "state.h"
#include "thread.h"
#include <dlfcn.h>
#include <memory>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

typedef void Entry(const Thread*, void**);

// It is also its one function.
struct Module {
    Device* device;
    std::string source;
    Entry* entry;
};

API Status cuModuleLoadData(Module** module, const char* binary) {
    if (!current) return INVALID_CONTEXT;
    std::string text = binary, architecture = "sm_" + std::to_string(current->major) + "0\n";
    if (text.rfind(architecture, 0) != 0) return NO_BINARY_FOR_GPU;
    return *module = new Module{current, text.substr(architecture.size()), nullptr}, SUCCESS;
}

API Status cuModuleUnload(Module* module) { return delete module, SUCCESS; }

API Status cuModuleGetFunction(Module** function, Module* module, const char* name) {
    std::string source = module->source + "extern \"C\" void enter(const Thread* thread, void** parameters) { call(einsmith::" + name + ", thread, parameters); }\n";
    std::string path = cached(source) + ".so", own = path + "." + std::to_string(gettid());
    if (!std::filesystem::exists(path)) {
        // Only a kernel that counts past 2^31 repays optimising.
        bool is_long = source.find("for (u64 term") != source.npos || source.find("for (u64 point") != source.npos;
        std::string command = std::string("g++ -std=c++17 -w -pipe -fPIC -shared -nostdlib -fno-exceptions -fno-gnu-unique -Wl,-Bsymbolic ")
            + "-fsanitize=alignment,bounds,signed-integer-overflow -fsanitize-undefined-trap-on-error "
            + (is_long ? "-O2" : "-O0") + " -include '" HEADERS "/kernel.h' -x c++ - -lm -o '" + own + "'";
        FILE* compiler = popen(command.c_str(), "we");
        require(compiler && std::fputs(source.c_str(), compiler) >= 0 && pclose(compiler) == 0, "g++ refused a kernel");
        std::filesystem::rename(own, path);
    }
    void* library = dlopen(path.c_str(), RTLD_NOW);
    require(library, "a kernel could not be loaded");
    module->entry = (Entry*)dlsym(library, "enter");
    return *function = module, SUCCESS;
}

// The threads of one block, which take turns from barrier to barrier.
class Block {
    static const size_t STACK = 1 << 17;
    struct Fiber {
        Thread thread;
        ucontext_t context;
        bool is_done;
        std::unique_ptr<char[]> stack{new char[STACK]};
    };
    std::vector<Fiber> fibers;
    ucontext_t scheduler;
    Fiber* running;
    Entry* entry;
    void** parameters;

    static void barrier() {
        require(own().running, "only some threads of a block reach a barrier");
        swapcontext(&own().running->context, &own().scheduler);
    }

    static void body() {
        own().entry(&own().running->thread, own().parameters);
        own().running->is_done = true;
    }

    // Runs a thread to its next barrier, and says whether it has ended instead.
    bool step(unsigned number, bool is_first) {
        running = &fibers[number];
        if (is_first) {
            getcontext(&running->context);
            running->context.uc_stack = {running->stack.get(), 0, STACK};
            running->context.uc_link = &scheduler;
            running->is_done = false;
            makecontext(&running->context, body, 0);
        }
        swapcontext(&scheduler, &running->context);
        return running->is_done;
    }

public:
    static Block& own() {
        static thread_local Block block;
        return block;
    }

    // A missing barrier shows in one order of the threads or in the other.
    void run(Entry* kernel, void** given, Thread place, bool is_reversed) {
        unsigned count = place.threads.x;
        entry = kernel, parameters = given, place.barrier = barrier;
        if (fibers.size() < count) fibers.resize(count);
        for (unsigned turn = 0; turn < count; turn++) {
            place.thread = {is_reversed ? count - 1 - turn : turn, 0, 0};
            fibers[turn].thread = place;
        }
        bool is_done = step(0, true);
        if (is_done) {
            // With no barrier, the others need no stack of their own.
            running = nullptr;
            for (unsigned turn = 1; turn < count; turn++) entry(&fibers[turn].thread, parameters);
            return;
        }
        for (bool is_first = true;; is_first = false, is_done = step(0, false)) {
            for (unsigned turn = 1; turn < count; turn++) require(step(turn, is_first) == is_done, "only some threads of a block reach a barrier");
            if (is_done) return;
        }
    }
};

API Status cuLaunchKernel(Module* function, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads, unsigned threads_y,
                          unsigned threads_z, unsigned shared_bytes, Stream* stream, void** parameters, void** extra) {
    if (check(stream)) return check(stream);
    if (function->device != current) return INVALID_HANDLE;
    if (blocks == 0 || blocks > 0x7fffffff || threads == 0 || threads > 1024) return INVALID_VALUE;
    require(blocks_y == 1 && blocks_z == 1 && threads_y == 1 && threads_z == 1 && !shared_bytes && !extra, "only launches along x, with static shared memory, are emulated");
    for (unsigned block = 0; block < blocks; block++) {
        Block::own().run(function->entry, parameters, {{}, {block, 0, 0}, {threads, 1, 1}, {blocks, 1, 1}, nullptr}, (block + counts.launches) % 2);
    }
    return counts.launches++, SUCCESS;
}
