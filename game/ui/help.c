#include "ui/help.h"

#include <assert.h>
#include <stdio.h>

#include "ui/palette.h"

typedef struct {
    const char *label;
    colour_t colour;
    const char *text;
} help_row_t;

typedef struct {
    const char *title;
    help_row_t rows[DIALOG_ROWS_MAX]; // up to the first without text
} help_page_t;

#define PROSE(text)                                                                                \
    { "", COLOUR_WHITE, text }
#define GAP PROSE("")

// Each page fits a terminal of 80x24.
static const help_page_t pages[] = {
    {"Welcome",
     {
         PROSE("comedown is a game about addiction. You are lost in an endless forest, and your "
               "last dose is wearing off."),
         GAP,
         {"Survive", COLOUR_CYAN,
          "Your mind drops every turn. Find a dose or some food before it runs out."},
         {"Grow", COLOUR_RED,
          "Walk into Anxieties to defeat them. Every seventh gives you one Will."},
         {"Win", COLOUR_PINK,
          "At Will 6, while you are not High, a friend appears far away. Reach them without "
          "getting High."},
         GAP,
         PROSE("Nothing moves until you do, so take your time."),
     }},
    {"Keys",
     {
         {"Arrows", COLOUR_YELLOW, "Move; so do the numpad and h j k l"},
         {"y u", COLOUR_YELLOW, "Northwest, northeast; or Shift+Left, Shift+Right"},
         {"b n", COLOUR_YELLOW, "Southwest, southeast; or Ctrl+Left, Ctrl+Right"},
         GAP,
         {"e or 1", COLOUR_YELLOW, "Eat"},
         {"2 to 5", COLOUR_YELLOW, "Use a dose that you carry"},
         GAP,
         {"?", COLOUR_YELLOW, "Help"},
         {"Esc", COLOUR_YELLOW, "Menu: save, continue, start anew"},
         {"Q", COLOUR_YELLOW, "Quit"},
         GAP,
         PROSE("Walk onto an item to take it, and into a monster to defeat it. You can slip "
               "between diagonal trees. You cannot wait."),
     }},
    {"Mind and Will",
     {
         {"Withdrawal", COLOUR_RED, "The world dims and closes in. At 0 you die."},
         {"Sober", COLOUR_WHITE, "Food gets you here. At 0, Withdrawal begins."},
         {"High", COLOUR_CYAN,
          "A dose gets you here. You see far, but at 80 you overdose. At 0, Withdrawal begins."},
         GAP,
         PROSE("Each dose raises your tolerance, so the next one does less."),
         GAP,
         PROSE("Step into the blue glow around a dose, and it pulls you in. Will shrinks the "
               "glow. Once a dose has none, you can carry it for later. At Will 0 you die."),
     }},
    {"Items",
     {
         {"%", COLOUR_ORANGE, "Food: steadies your mind, unless you are High"},
         {"i", COLOUR_CYAN, "Dose: can be carried from Will 4"},
         {"+", COLOUR_CYAN, "Cardinal dose: stronger; from Will 5"},
         {"x", COLOUR_CYAN, "Diagonal dose: stronger; from Will 5"},
         {"I", COLOUR_CYAN, "Strong dose: from Will 6"},
         GAP,
         PROSE("Whatever you use sets off a blast that kills the monsters near you. The arms of "
               "cardinal and diagonal blasts also clear trees and items."),
         GAP,
         {"", COLOUR_YELLOW, "Without tolerance, all but the plain dose are an overdose."},
     }},
    {"Monsters",
     {
         {"a", COLOUR_RED, "Anxiety: takes one Will"},
         {"D", COLOUR_YELLOW, "Depression: moves twice a turn, and kills"},
         {"h", COLOUR_ORANGE,
          "Hunger: calls its pack and drains your mind. In Withdrawal, one "
          "bite kills"},
         {"S", COLOUR_GREY, "Shadows: you panic, and run at random"},
         {"v", COLOUR_GREY, "Voices: you are stunned, and stand still"},
         GAP,
         PROSE("Monsters chase you from five steps away. One bump defeats any of them, so let "
               "them come to you and strike first. Only a bump counts towards Will; a blast "
               "does not."),
     }},
    {"People",
     {
         {"@", COLOUR_PALE_BLUE, "You"},
         {"p", COLOUR_RED, "Resolve: each Anxiety counts twice"},
         {"p", COLOUR_ORANGE, "Stamina: your mind drops half as fast"},
         {"p", COLOUR_YELLOW, "Speed: you act twice a turn"},
         {"&", COLOUR_PINK, "Your friend, at the end of a lit trail"},
         {"!", COLOUR_WHITE, "A note from a friend who has left"},
         GAP,
         PROSE("Bump a person while you are not High, and they come along and share their "
               "strength. Get High, and both companion and friend leave you."),
     }},
};
static_assert(sizeof pages / sizeof *pages == HELP_PAGE_COUNT, "count the new page");

void help_page(int page, dialog_t *dialog) {
    char title[sizeof dialog->title];
    (void)snprintf(title, sizeof title, "%s (%d/%d)", pages[page].title, page + 1, HELP_PAGE_COUNT);
    dialog_begin(dialog, title, COLOUR_WHITE, "Left, Right: turn page   Esc: close");
    for (const help_row_t *row = pages[page].rows; row->text; row++) {
        dialog_add(dialog, row->label, row->colour, "%s", row->text);
    }
}
