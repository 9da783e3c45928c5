#include "ui/end_screen.h"

#include "ui/palette.h"
#include "ui/words.h"

enum {
    TIPS_PER_DEATH = 2
};

static const char *const tips[ENDING_COUNT][TIPS_PER_DEATH] = {
    [ENDING_EXHAUSTION] = {"Press e to eat before your mind runs out. Food keeps while you are "
                           "High.",
                           "While High you see far. Find the next dose before you need it."},
    [ENDING_OVERDOSE] = {"A dose taken while High adds to the last. Come down first.",
                         "Keep out of the glow of + x and I until your tolerance has grown."},
    [ENDING_BROKEN_WILL] = {"Let an Anxiety step next to you, then strike first.",
                            "Eating sets off a blast. Use it when you are surrounded."},
    [ENDING_SLAIN] = {"Depression can step and strike in one turn. Never stop two cells from it.",
                      "Eating kills every monster within two cells, Depression too."},
};

void end_screen(const sim_t *sim, const char *footer, dialog_t *dialog) {
    bool won = sim->ending == ENDING_VICTORY;
    dialog_begin(dialog, ending_words[sim->ending], won ? COLOUR_PINK : COLOUR_WHITE, footer);
    if (won) {
        dialog_add(dialog, "", COLOUR_PINK, "You are not alone any more.");
        dialog_add_gap(dialog);
    }
    if (sim->killer < CREATURE_KIND_COUNT) {
        dialog_add(dialog, "Killed by", COLOUR_MINOR_TEXT, "%s", creature_words[sim->killer]);
    }
    dialog_add(dialog, "Turns", COLOUR_MINOR_TEXT, "%d", (int)sim->turn);
    dialog_add(dialog, "Longest High", COLOUR_MINOR_TEXT, "%d",
               (int)sim->player.longest_high_streak);
    dialog_add(dialog, "Doses carried", COLOUR_MINOR_TEXT, "%d", (int)sim->player.dose_count);
    if (!won) {
        dialog_add_gap(dialog);
        // The turn picks the tip: the game's RNG is not ours to draw from.
        dialog_add(dialog, "", COLOUR_YELLOW, "Tip: %s",
                   tips[sim->ending][sim->turn % TIPS_PER_DEATH]);
    }
}
