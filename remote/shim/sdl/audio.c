#include "audio.h"

#include "../base/macros.h"
#include "../channel.h"
#include "../state/virtual_time.h"
#include "library.h"

#include <string.h>

enum {
    MAX_DEVICES = 8,
    FIRST_DEVICE = 1, // the one that SDL_OpenAudio opens
    MAX_SAMPLES = 8192,
    MAX_SAMPLE_BYTES = 8 * 4 // SDL's most: eight channels of 32 bits
};

typedef struct {
    SDL_AudioStatus status; // stopped while the slot is free
    Uint32 queued;
    SDL_AudioSpec spec;
    int64_t due;
} device_t;

static device_t devices[MAX_DEVICES];

// An id that is not open gets a device that never plays.
static device_t *device_of(SDL_AudioDeviceID id) {
    static device_t none;
    none = (device_t){0};
    return id < MAX_DEVICES && devices[id].status ? &devices[id] : &none;
}

static void open_device(SDL_AudioDeviceID id, SDL_AudioSpec spec, SDL_AudioSpec *obtained) {
    spec.freq = spec.freq > 0 ? spec.freq : 22050;
    spec.format = spec.format ? spec.format : AUDIO_S16;
    spec.channels = spec.channels ? min64(spec.channels, 8) : 2;
    spec.samples = spec.samples ? min64(spec.samples, MAX_SAMPLES) : 1024;
    spec.silence = spec.format == AUDIO_U8 ? 0x80 : 0;
    spec.size = spec.samples * spec.channels * min64(SDL_AUDIO_BITSIZE(spec.format), 32) / 8;
    devices[id] = (device_t){.status = SDL_AUDIO_PAUSED, .spec = spec};
    if (obtained)
        *obtained = spec;
}

static SDL_AudioDeviceID open_audio_device(const char *name, int captures,
                                           const SDL_AudioSpec *desired, SDL_AudioSpec *obtained,
                                           int allowed_changes) {
    (void)name, (void)allowed_changes;
    for (SDL_AudioDeviceID id = FIRST_DEVICE + 1; !captures && id < MAX_DEVICES; id++) {
        if (!devices[id].status) {
            open_device(id, *desired, obtained);
            return id;
        }
    }
    SDL(SetError)("No such audio device");
    return 0;
}

static int open_audio(SDL_AudioSpec *desired, SDL_AudioSpec *obtained) {
    open_device(FIRST_DEVICE, *desired, obtained ? obtained : desired);
    return 0;
}

static void pause_audio_device(SDL_AudioDeviceID id, int paused) {
    device_t *device = device_of(id);
    if (device->status == SDL_AUDIO_PAUSED)
        device->due = clock_now();
    device->status = paused ? SDL_AUDIO_PAUSED : SDL_AUDIO_PLAYING;
}

static void pause_audio(int paused) {
    pause_audio_device(FIRST_DEVICE, paused);
}

static void close_audio_device(SDL_AudioDeviceID id) {
    device_of(id)->status = SDL_AUDIO_STOPPED;
}

static void close_audio(void) {
    close_audio_device(FIRST_DEVICE);
}

static SDL_AudioStatus get_audio_device_status(SDL_AudioDeviceID id) {
    return device_of(id)->status;
}

static SDL_AudioStatus get_audio_status(void) {
    return get_audio_device_status(FIRST_DEVICE);
}

static int queue_audio(SDL_AudioDeviceID id, const void *bytes, Uint32 size) {
    (void)bytes;
    device_of(id)->queued += size;
    return 0;
}

static Uint32 get_queued_audio_size(SDL_AudioDeviceID id) {
    return device_of(id)->queued;
}

static void clear_queued_audio(SDL_AudioDeviceID id) {
    device_of(id)->queued = 0;
}

static void play_buffer(device_t *device) {
    static _Alignas(max_align_t) Uint8 unheard[MAX_SAMPLES * MAX_SAMPLE_BYTES];
    const SDL_AudioSpec *spec = &device->spec;
    device->due += spec->samples * SECOND / spec->freq;
    device->queued -= min64(device->queued, spec->size);
    if (spec->callback)
        spec->callback(spec->userdata, unheard, (int)spec->size);
}

int64_t next_audio_buffer(void) {
    int64_t next = NEVER;
    for (const device_t *device = devices; device < devices + MAX_DEVICES; device++)
        if (device->status == SDL_AUDIO_PLAYING)
            next = min64(next, device->due);
    return next;
}

void play_audio(int64_t now) {
    for (device_t *device = devices; device < devices + MAX_DEVICES; device++)
        while (device->status == SDL_AUDIO_PLAYING && device->due <= now)
            play_buffer(device);
}

void forget_audio_devices(void) {
    memset(devices, 0, sizeof devices);
}

hook_t audio_hooks[] = {

    HOOK(OpenAudioDevice, open_audio_device),
    HOOK(OpenAudio, open_audio),
    HOOK(PauseAudioDevice, pause_audio_device),
    HOOK(PauseAudio, pause_audio),
    HOOK(CloseAudioDevice, close_audio_device),
    HOOK(CloseAudio, close_audio),
    HOOK(GetAudioDeviceStatus, get_audio_device_status),
    HOOK(GetAudioStatus, get_audio_status),
    HOOK(QueueAudio, queue_audio),
    HOOK(GetQueuedAudioSize, get_queued_audio_size),
    HOOK(ClearQueuedAudio, clear_queued_audio),

    {0}};
