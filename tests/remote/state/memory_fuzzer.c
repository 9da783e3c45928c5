// The input is a game's memory, however corrupt: this program reads its own as the host would.
// Its dump must be JSON.
#include "../../../remote/host/state/state.h"
#include "fields.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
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

static uint64_t heap[512];

// An odd word becomes an address in the heap, as few random ones would be.
static void fill_heap(const uint8_t *data, size_t size) {
    memset(heap, 0, sizeof heap);
    memcpy(heap, data, size < sizeof heap ? size : sizeof heap);
    for (size_t i = 0; i < sizeof heap / sizeof *heap; i++)
        if (heap[i] & 1)
            heap[i] = (uintptr_t)heap + heap[i] / 2 % sizeof heap;
}

static void list_fields(void *state, dt_fields_t *fields) {
    state_list(state, getpid(), fields);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static state_t *state;
    dt_error_t error;
    if (!state)
        state = state_new(
            getpid(),
            &(state_desc_t){.fields = (const char *[]){"world", NULL},
                            .arrays = (const char *[]){"*.all[count]", "*.scores[count]", NULL}},
            &error);
    fill_heap(data, size);
    memcpy(&world, heap, sizeof world);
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
