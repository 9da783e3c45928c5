// The game of gauntlet.c has this as a shared library.
int bonus(int value) {
    return 2 * value + 5; // on b
}
