#include "controls.h"

#include "../base/macros.h"
#include "library.h"
#include "shared_memory.h"
#include "text.h"
#include "window.h"

#include <stdbool.h>

#define FOCUSED (SDL_WINDOW_INPUT_FOCUS | SDL_WINDOW_MOUSE_FOCUS)

typedef struct {
    int asked;    // where the player last put it
    int position; // which differs once the game has warped it
    int unread;   // motion, for SDL_GetRelativeMouseState
} axis_t;

static struct {
    axis_t x, y;
    Uint32 buttons;
    SDL_bool relative;
} mouse;

static Uint32 window_id; // of the window that the player plays in
static dt_focus_t focus; // as the game has been told
static SDL_JoystickID gamepad = -1;

static void push(SDL_Event event) {
    if (SDL(EventState)(event.type, SDL_QUERY) == SDL_ENABLE)
        SDL(PushEvent)(&event);
}

static void push_to_window(SDL_WindowEventID what) {
    push((SDL_Event){.window = {SDL_WINDOWEVENT, .windowID = window_id, .event = what}});
}

// ---- The keyboard ------------------------------------------------------------------------------

static SDL_Keycode keycode_of(int control) {
    static const SDL_Keycode named[] = {
        [DT_KEY_ENTER] = SDLK_RETURN, [DT_KEY_QUESTION_MARK] = SDLK_SLASH,
        [DT_KEY_UP] = SDLK_UP,        [DT_KEY_DOWN] = SDLK_DOWN,
        [DT_KEY_LEFT] = SDLK_LEFT,    [DT_KEY_RIGHT] = SDLK_RIGHT,
        [DT_KEY_CTRL] = SDLK_LCTRL,   [DT_KEY_ALT] = SDLK_LALT,
        [DT_KEY_SHIFT] = SDLK_LSHIFT, [DT_KEY_NUMPAD_0] = SDLK_KP_0};
    if (named[control])
        return named[control];
    if (control >= DT_KEY_F1)
        return SDLK_F1 + control - DT_KEY_F1;
    if (control > DT_KEY_NUMPAD_0)
        return SDLK_KP_1 + control - DT_KEY_NUMPAD_0 - 1;
    return control >= 'A' && control <= 'Z' ? control - 'A' + 'a' : control;
}

static void change_key(const dt_change_t *change) {
    SDL_Keysym key = {.sym = keycode_of(change->control)};
    key.scancode = SDL(GetScancodeFromKey)(key.sym);
    Uint8 *held = (Uint8 *)SDL(GetKeyboardState)(NULL); // SDL's own, which games keep a pointer to
    held[key.scancode] = (Uint8)change->value;
    bool shifted = held[SDL_SCANCODE_LSHIFT] || (change->value && change->character == '?');
    key.mod = (held[SDL_SCANCODE_LCTRL] ? KMOD_LCTRL : 0) |
              (held[SDL_SCANCODE_LALT] ? KMOD_LALT : 0) | (shifted ? KMOD_LSHIFT : 0);
    SDL(SetModState)(key.mod);

    if (key.sym == SDLK_F4 && key.mod & KMOD_ALT && change->value) { // as on a desktop
        push_to_window(SDL_WINDOWEVENT_CLOSE);
        push((SDL_Event){.type = SDL_QUIT});
        return;
    }
    push((SDL_Event){.key = {change->value ? SDL_KEYDOWN : SDL_KEYUP, .windowID = window_id,
                             .state = (Uint8)change->value, .keysym = key}});
    if (change->character >= ' ' && change->character <= '~' && !(key.mod & (KMOD_CTRL | KMOD_ALT)))
        type_character((char)change->character, window_id);
}

static Uint32 get_window_flags(SDL_Window *window) {
    Uint32 flags = SDL(GetWindowFlags)(window);
    if (focus == DT_FOCUSED)
        return flags | FOCUSED;
    return (flags & ~(Uint32)FOCUSED) | (focus == DT_MINIMISED ? SDL_WINDOW_MINIMIZED : 0);
}

static SDL_Window *get_focused_window(void) {
    return focus == DT_FOCUSED ? game_window() : NULL;
}

// ---- The mouse ---------------------------------------------------------------------------------

static int move_along(axis_t *axis, int to, int size) {
    int motion = to - axis->asked;
    axis->asked = to;
    axis->position += motion;
    axis->unread += motion;
    if (mouse.relative)
        axis->position = (int)max64(0, min64(axis->position, size - 1));
    return motion;
}

static void move_mouse(int x, int y) {
    int width = 0;
    int height = 0;
    SDL(GetWindowSize)(game_window(), &width, &height);
    SDL_MouseMotionEvent motion = {SDL_MOUSEMOTION, .windowID = window_id, .state = mouse.buttons};
    motion.xrel = move_along(&mouse.x, x, width);
    motion.yrel = move_along(&mouse.y, y, height);
    motion.x = mouse.x.position;
    motion.y = mouse.y.position;
    push((SDL_Event){.motion = motion});
}

static void change_button(Uint8 button, int down) {
    mouse.buttons = down ? mouse.buttons | SDL_BUTTON(button) : mouse.buttons & ~SDL_BUTTON(button);
    push((SDL_Event){.button = {down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP,
                                .windowID = window_id, .button = button, .state = (Uint8)down,
                                .clicks = 1, .x = mouse.x.position, .y = mouse.y.position}});
}

static void turn_wheel(int notches) {
    push((SDL_Event){.wheel = {SDL_MOUSEWHEEL, .windowID = window_id, .y = notches,
                               .preciseY = (float)notches}});
}

static Uint32 tell(int *x, int *y, int x_value, int y_value) {
    if (x)
        *x = x_value;
    if (y)
        *y = y_value;
    return mouse.buttons;
}

static Uint32 get_mouse_state(int *x, int *y) {
    return tell(x, y, mouse.x.position, mouse.y.position);
}

static Uint32 get_relative_mouse_state(int *x, int *y) {
    tell(x, y, mouse.x.unread, mouse.y.unread);
    mouse.x.unread = mouse.y.unread = 0;
    return mouse.buttons;
}

static void warp_mouse_in_window(SDL_Window *window, int x, int y) {
    (void)window;
    mouse.x.position = x;
    mouse.y.position = y;
}

static int set_relative_mouse_mode(SDL_bool enabled) {
    mouse.relative = enabled;
    return 0;
}

static SDL_bool get_relative_mouse_mode(void) {
    return mouse.relative;
}

// ---- The gamepad, which SDL can play itself ----------------------------------------------------

void attach_gamepad(void) {
    if (!SDL(WasInit)(SDL_INIT_JOYSTICK) || !SDL(JoystickAttachVirtual) || SDL(NumJoysticks)())
        return;
    int index = SDL(JoystickAttachVirtual)(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                           DT_PAD_RIGHT_TRIGGER - DT_PAD_LEFT_X + 1,
                                           DT_PAD_RIGHT - DT_PAD_A + 1, 0);
    gamepad = SDL(JoystickGetDeviceInstanceID)(index);
}

static void change_gamepad(int control, int value) {
    SDL_Joystick *opened = gamepad < 0 ? NULL : SDL(JoystickFromInstanceID)(gamepad);
    if (!opened)
        return;
    if (control >= DT_PAD_LEFT_TRIGGER) // as a joystick's axis, a trigger rests at one end
        value = 2 * (int)max64(0, value) + SDL_JOYSTICK_AXIS_MIN;
    if (control >= DT_PAD_LEFT_X)
        SDL(JoystickSetVirtualAxis)(opened, control - DT_PAD_LEFT_X, (Sint16)value);
    else
        SDL(JoystickSetVirtualButton)(opened, control - DT_PAD_A, (Uint8)value);
    SDL(JoystickUpdate)(); // or a tap would be lost
}

// ---- All of them -------------------------------------------------------------------------------

static void focus_window(void) {
    Uint32 id = SDL(GetWindowID)(game_window());
    if (id == window_id)
        return;
    window_id = id;
    push_to_window(SDL_WINDOWEVENT_EXPOSED);
    push_to_window(SDL_WINDOWEVENT_ENTER);
    push_to_window(SDL_WINDOWEVENT_FOCUS_GAINED);
}

static void return_to_window(void) {
    if (focus == DT_MINIMISED && stage()->focus != DT_MINIMISED) {
        focus = DT_UNFOCUSED;
        push_to_window(SDL_WINDOWEVENT_RESTORED);
        push_to_window(SDL_WINDOWEVENT_EXPOSED);
    }
    if (focus == DT_UNFOCUSED && stage()->focus == DT_FOCUSED) {
        focus = DT_FOCUSED;
        push_to_window(SDL_WINDOWEVENT_ENTER);
        push_to_window(SDL_WINDOWEVENT_FOCUS_GAINED);
    }
}

static void leave_window(void) {
    if (focus == DT_FOCUSED && stage()->focus != DT_FOCUSED) {
        focus = DT_UNFOCUSED;
        push_to_window(SDL_WINDOWEVENT_LEAVE);
        push_to_window(SDL_WINDOWEVENT_FOCUS_LOST);
    }
    if (focus == DT_UNFOCUSED && stage()->focus == DT_MINIMISED) {
        focus = DT_MINIMISED;
        push_to_window(SDL_WINDOWEVENT_MINIMIZED);
    }
}

static void resize_window(void) {
    if (stage()->wanted_width && stage()->wanted_height) {
        SDL(SetWindowSize)(game_window(), stage()->wanted_width, stage()->wanted_height);
        SDL_WindowEvent event = {SDL_WINDOWEVENT, .windowID = window_id,
                                 .event = SDL_WINDOWEVENT_RESIZED};
        SDL(GetWindowSize)(game_window(), &event.data1, &event.data2); // within the game's limits
        push((SDL_Event){.window = event});
    }
    stage()->wanted_width = stage()->wanted_height = 0;
}

void deliver_changes(void) {
    focus_window();
    return_to_window();
    resize_window();
    for (int i = 0; i < stage()->change_count; i++) {
        const dt_change_t *change = &stage()->changes[i];
        int control = change->control;
        if (control <= DT_KEY_SHIFT)
            change_key(change);
        else if (control <= DT_MOUSE_RIGHT)
            change_button((Uint8)(SDL_BUTTON_LEFT + control - DT_MOUSE_LEFT), change->value);
        else if (control == DT_MOUSE_X)
            move_mouse(change->value, mouse.y.asked);
        else if (control == DT_MOUSE_Y)
            move_mouse(mouse.x.asked, change->value);
        else if (control >= DT_PAD_A)
            change_gamepad(control, change->value);
        else if (change->value)
            turn_wheel(control == DT_WHEEL_UP ? 1 : -1);
    }
    leave_window(); // SDL, too, lets go of the keys before it says that the focus is lost
}

hook_t control_hooks[] = {HOOK(GetKeyboardFocus, get_focused_window),
                          HOOK(GetMouseFocus, get_focused_window),
                          HOOK(GetWindowFlags, get_window_flags),
                          HOOK(GetMouseState, get_mouse_state),
                          HOOK(GetGlobalMouseState, get_mouse_state),
                          HOOK(GetRelativeMouseState, get_relative_mouse_state),
                          HOOK(WarpMouseInWindow, warp_mouse_in_window),
                          HOOK(SetRelativeMouseMode, set_relative_mouse_mode),
                          HOOK(GetRelativeMouseMode, get_relative_mouse_mode),
                          {0}};
