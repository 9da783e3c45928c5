#include "dialogs.h"

#include "../state/progress.h"
#include "library.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static SDL_AssertState report_assertion(SDL_AssertData *data, const char *function,
                                        const char *file, int line) {
    fprintf(stderr, "\ninvariant failed: %s: in %s at %s:%d\n", data->condition, function, file,
            line);
    abort();
}

// An error before the first frame may be about what the host lacks, such as a sound card.
static void show(Uint32 flags, const char *title, const char *message) {
    bool is_failure = flags & SDL_MESSAGEBOX_ERROR && is_playing();
    fprintf(stderr, "%s%s: %s\n", is_failure ? "\nerror message box: " : "", title ? title : "",
            message ? message : "");
    if (is_failure)
        abort();
}

static int show_simple_message_box(Uint32 flags, const char *title, const char *message,
                                   SDL_Window *window) {
    (void)window;
    show(flags, title, message);
    return 0;
}

// As if the player had pressed Enter, or closed the box if no button takes that.
static int show_message_box(const SDL_MessageBoxData *box, int *button) {
    if (!box)
        return -1;
    show(box->flags, box->title, box->message);
    int chosen = -1;
    for (int i = 0; i < box->numbuttons; i++)
        if (box->buttons[i].flags & SDL_MESSAGEBOX_BUTTON_RETURNKEY_DEFAULT)
            chosen = box->buttons[i].buttonid;
    if (button)
        *button = chosen;
    return 0;
}

hook_t dialog_hooks[] = {HOOK(ReportAssertion, report_assertion),
                         HOOK(ShowSimpleMessageBox, show_simple_message_box),
                         HOOK(ShowMessageBox, show_message_box),
                         {0}};
