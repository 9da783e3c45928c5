#include "ui/words.h"

const char *const item_words[] = {
    [ITEM_FOOD] = "Food",
    [ITEM_DOSE] = "Dose",
    [ITEM_CARDINAL_DOSE] = "Cardinal dose",
    [ITEM_DIAGONAL_DOSE] = "Diagonal dose",
    [ITEM_STRONG_DOSE] = "Strong dose",
};

const char *const creature_words[] = {
    [CREATURE_ANXIETY] = "Anxiety",    [CREATURE_DEPRESSION] = "Depression",
    [CREATURE_HUNGER] = "Hunger",      [CREATURE_SHADOWS] = "Shadows",
    [CREATURE_VOICES] = "Voices",      [CREATURE_PERSON] = "Person",
    [CREATURE_FRIEND] = "Your friend", [CREATURE_SIGNPOST] = "Signpost",
};

const char *const bonus_words[] = {
    [BONUS_NONE] = "None",
    [BONUS_RESOLVE] = "Resolve",
    [BONUS_STAMINA] = "Stamina",
    [BONUS_SPEED] = "Speed",
};

const char *const mind_words[] = {
    [MIND_WITHDRAWAL] = "Withdrawal",
    [MIND_SOBER] = "Sober",
    [MIND_HIGH] = "High",
};

const char *const ending_words[] = {
    [ENDING_NONE] = "Still playing",
    [ENDING_VICTORY] = "You won",
    [ENDING_EXHAUSTION] = "You died of exhaustion",
    [ENDING_OVERDOSE] = "You died of an overdose",
    [ENDING_BROKEN_WILL] = "Your will was broken",
    [ENDING_SLAIN] = "You were slain",
};

const char farewell_note[] = "The note says: \"I waited as long as I could. I can't watch you do "
                             "this. When you are ready, come and find me.\"";
