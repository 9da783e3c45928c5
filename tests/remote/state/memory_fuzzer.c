// The input is a game's memory, however corrupt: this program reads its own as the host would.
// Its dump must be JSON.
#include "../../../remote/host/state/reader.h"
#include "fields.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct thing {
    struct thing *next, *target, **all;
    const char *name;
    void *anything;
    void (*think)(void);
    short *scores;
    int count;
    unsigned awake : 1, mood : 3;
    float speed;
    char label[6];
    union {
        double weight;
        struct thing *holder;
    };
} thing_t;

static struct {
    thing_t things[2];
    thing_t *first;
} world;

enum {
    HEAP_WORDS = 512
};

// An odd word becomes an address in the heap, and any other is null or wild. What follows the heap
// cannot be read. So no pointer leads to the fuzzer's own memory, and an input is all that counts.
static const uint64_t *fill_heap(const uint8_t *data, size_t size) {
    static uint64_t *heap;
    const size_t heap_size = HEAP_WORDS * sizeof *heap;
    if (!heap) {
        heap = mmap(NULL, 2 * (size_t)getpagesize(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        mprotect(heap, heap_size, PROT_READ | PROT_WRITE);
    }
    memset(heap, 0, heap_size);
    memcpy(heap, data, size < heap_size ? size : heap_size);
    for (size_t i = 0; i < HEAP_WORDS; i++)
        if (heap[i] & 1)
            heap[i] = (uintptr_t)&heap[heap[i] / 2 % HEAP_WORDS];
        else if (heap[i])
            heap[i] |= UINT64_C(1) << 55;
    return heap;
}

static void list_fields(void *state, dt_fields_t *fields) {
    reader_named("dwarf")->list(state, getpid(), fields);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void *state;
    dt_error_t error;
    if (!state)
        state = reader_named("dwarf")->open(
            &(state_desc_t){.fields = (const char *[]){"world", NULL},
                            .arrays = (const char *[]){"*.all[count]", "*.scores[count]", NULL}},
            getpid(), &error);
    memcpy(&world, fill_heap(data, size), sizeof world);
    __asm__ volatile("" : : "r"(&world) : "memory"); // or the compiler would drop it

    dt_buffer_t out = {0};
    cJSON *dump = state && dt_put_dump(&out, list_fields, state, &error)
                      ? cJSON_Parse(dt_buffer_text(&out))
                      : NULL;
    if (!dump)
        abort();
    cJSON_Delete(dump);
    dt_buffer_free(&out);
    return 0;
}
