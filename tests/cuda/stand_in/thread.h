// What a kernel knows of the thread that runs it.
#pragma once

struct Index {
    unsigned x, y, z;
};

struct Thread {
    Index thread, block, threads, blocks;
    void (*barrier)();
};
