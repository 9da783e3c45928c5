// Timers and audio. SDL would call them from threads of its own, whenever those got to run. Here
// the game's main thread calls them, in virtual time, so that a run repeats.
#include "sdl.h"

#include <string.h>

enum {
    MAX_TIMERS = 64,
    MAX_DEVICES = 8,
    FIRST_DEVICE = 1, // the one that SDL_OpenAudio opens
    MAX_SAMPLES = 8192,
    MAX_SAMPLE_BYTES = 8 * 4 // of all channels
};

typedef struct {
    SDL_TimerID id; // 0 while the place is free
    Uint32 interval;
    SDL_TimerCallback callback;
    void *context;
    int64_t due;
} alarm_t;

typedef struct {
    SDL_AudioStatus status; // stopped while the place is free
    Uint32 queued;
    SDL_AudioSpec spec;
    int64_t due;
} device_t;

static alarm_t alarms[MAX_TIMERS];
static device_t devices[MAX_DEVICES];

// ---- Timers ------------------------------------------------------------------------------------

static SDL_TimerID add_timer(Uint32 interval, SDL_TimerCallback callback, void *context) {
    static SDL_TimerID last_id;
    for (alarm_t *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++) {
        if (!alarm->id) {
            int64_t due = clock_after(interval * MILLISECOND);
            *alarm = (alarm_t){++last_id, interval, callback, context, due};
            return last_id;
        }
    }
    return 0;
}

static SDL_bool remove_timer(SDL_TimerID id) {
    for (alarm_t *alarm = alarms; id && alarm < alarms + MAX_TIMERS; alarm++) {
        if (alarm->id == id) {
            alarm->id = 0;
            return SDL_TRUE;
        }
    }
    return SDL_FALSE;
}

static alarm_t *first_alarm(void) {
    alarm_t *first = NULL;
    for (alarm_t *alarm = alarms; alarm < alarms + MAX_TIMERS; alarm++)
        if (alarm->id && (!first || alarm->due < first->due))
            first = alarm;
    return first;
}

int64_t next_timer(void) {
    const alarm_t *first = first_alarm();
    return first ? first->due : NEVER;
}

static void ring(alarm_t *alarm) {
    SDL_TimerID id = alarm->id;
    Uint32 interval = alarm->callback(alarm->interval, alarm->context);
    if (alarm->id != id) // it has removed itself
        return;
    alarm->id = interval ? id : 0;
    alarm->interval = interval;
    alarm->due += interval * MILLISECOND;
}

// ---- Audio -------------------------------------------------------------------------------------

// An id that is not open gets a device that never plays.
static device_t *device_of(SDL_AudioDeviceID id) {
    static device_t none;
    none = (device_t){0};
    return id < MAX_DEVICES && devices[id].status ? &devices[id] : &none;
}

static void open_device(SDL_AudioDeviceID id, SDL_AudioSpec spec, SDL_AudioSpec *obtained) {
    spec.freq = spec.freq > 0 ? spec.freq : 22050;
    spec.format = spec.format ? spec.format : AUDIO_S16;
    spec.channels = spec.channels ? earlier(spec.channels, 8) : 2;
    spec.samples = spec.samples ? earlier(spec.samples, MAX_SAMPLES) : 1024;
    spec.silence = spec.format == AUDIO_U8 ? 0x80 : 0;
    spec.size = spec.samples * spec.channels * earlier(SDL_AUDIO_BITSIZE(spec.format), 32) / 8;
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
    device->queued -= earlier(device->queued, spec->size);
    if (spec->callback)
        spec->callback(spec->userdata, unheard, (int)spec->size);
}

static int64_t next_buffer(void) {
    int64_t next = NEVER;
    for (const device_t *device = devices; device < devices + MAX_DEVICES; device++)
        if (device->status == SDL_AUDIO_PLAYING)
            next = earlier(next, device->due);
    return next;
}

// ---- Both --------------------------------------------------------------------------------------

void run_callbacks(void) {
    static bool running; // a callback may sleep, or poll
    if (running)
        return;
    running = true;
    int64_t now = clock_now();
    while (next_timer() <= now)
        ring(first_alarm());
    for (device_t *device = devices; device < devices + MAX_DEVICES; device++)
        while (device->status == SDL_AUDIO_PLAYING && device->due <= now)
            play_buffer(device);
    running = false;
}

// In a game with one thread, only a callback can end a wait. This lets the next one run.
static bool await_callback(void) {
    int64_t next = earlier(next_timer(), next_buffer());
    if (next == NEVER || has_threads())
        return false;
    sleep_until(next);
    return true;
}

// Any wait for a condition may end early, so its caller looks again.
static int cond_wait(SDL_cond *condition, SDL_mutex *mutex) {
    return await_callback() ? 0 : SDL(CondWait)(condition, mutex);
}

static int sem_wait(SDL_sem *semaphore) {
    while (!SDL(SemValue)(semaphore) && await_callback())
        continue;
    return SDL(SemWait)(semaphore);
}

static void forget_callbacks(Uint32 subsystems) {
    if (subsystems & SDL_INIT_TIMER)
        memset(alarms, 0, sizeof alarms);
    if (!SDL(WasInit)(SDL_INIT_AUDIO))
        memset(devices, 0, sizeof devices);
}

static void quit_subsystem(Uint32 flags) {
    SDL(QuitSubSystem)(flags);
    if (flags & (SDL_INIT_TIMER | SDL_INIT_AUDIO))
        forget_callbacks(flags);
}

static void quit(void) {
    SDL(Quit)();
    forget_callbacks(SDL_INIT_EVERYTHING);
}

hook_t callback_hooks[] = {HOOK(AddTimer, add_timer),
                           HOOK(RemoveTimer, remove_timer),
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
                           HOOK(CondWait, cond_wait),
                           HOOK(SemWait, sem_wait),
                           HOOK(QuitSubSystem, quit_subsystem),
                           HOOK(Quit, quit),
                           {0}};
